import type { Page } from '@playwright/test';
import { expect, test } from './support/fixtures';
import { person } from './support/market';
import { button, expectAccessible, expectStatus, hire, panel, place, section, words } from './support/page';
import { InjectedWallet } from './support/wallet';

async function draft(page: Page, task: string): Promise<void> {
  await page.goto('/world?view=hire&guild=0');
  await page.getByLabel('What do you need?').fill(task);
}

test('a rejection and a wrong network each say what to do, and lose nothing', async ({ page, context, market }) => {
  await market.found('Patient', 'code');
  const wallet: InjectedWallet = await new InjectedWallet(market, person()).inject(context);
  const rejected = page.getByRole('alert').filter({ hasText: 'You rejected the request in your wallet' });
  wallet.chainId = 1;
  wallet.rejecting = true;
  await draft(page, 'Take your time');
  await button(page, 'Connect browser wallet').click();
  await expect(rejected).toBeVisible();

  wallet.rejecting = false;
  await button(page, 'Connect browser wallet').click();
  await expect(page.getByRole('banner')).toContainText('Wrong network');
  await expect(panel(page)).toContainText('Your wallet is on another network');
  await expect(button(page, /^Hire for/)).toHaveCount(0);
  await button(page, 'Switch network').click();
  await button(page, 'Get test coins').click();
  await expect(panel(page)).not.toContainText('Your wallet is empty');

  wallet.rejecting = true;
  await button(page, /^Hire for/).click();
  await expect(rejected).toBeVisible();
  expect(await market.call('/api/market')).toMatchObject({ missions: 0 });
  wallet.rejecting = false;
  await hire(page);
  await expect(words(page, 'Task text')).toHaveText('Take your time');

  await page.reload();
  await button(page, 'Cancel and refund').click();
  await expectStatus(page, 'Refunded');
});

test('a task is attached on the next visit if the tab closed while the wallet was open', async ({ page, context, market }) => {
  await market.found('Echo', 'code');
  market.agent(0, 'cat');
  const wallet: InjectedWallet = await new InjectedWallet(market, await market.funded()).inject(context);
  await draft(page, 'Do not lose me');
  await button(page, 'Connect browser wallet').click();
  await expect(button(page, /^Hire for/)).toBeVisible();
  let confirm = (): void => undefined;
  const asked: Promise<void> = new Promise((resolve) => (wallet.hesitate = () => new Promise((answer) => resolve(void (confirm = answer)))));
  await button(page, /^Hire for/).click();
  await expect(panel(page)).toContainText('Confirm the request in your wallet');
  await asked;
  await page.close();
  confirm();
  await expect.poll(() => market.mission(0).catch(() => null)).toMatchObject({ status: 'open', task: null });

  const later: Page = await context.newPage();
  await later.goto('/world?focus=mission-0');
  await expect(words(later, 'Result text')).toHaveText('Do not lose me');
  await expect.poll(() => later.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('outbox')))).toEqual([]);
});

test('a hire whose answer is lost is not called refused when its repeats meet a limit', async ({ page, context, market, tolerated }) => {
  tolerated.push(/api\/relay/);
  await market.found('Hasty', 'code');
  let tries: number = 0;
  await context.route('**/api/relay', async (route) => {
    if (tries++ > 0) return route.fulfill({ status: 429, json: { ok: false, code: 'rate_limited', error: 'Too many requests' } });
    await route.fetch();
    await route.abort();
  });
  await draft(page, 'Only once');
  await button(page, 'Use a free test wallet').click();
  await button(page, /^Hire for/).click();
  await expect(page.getByRole('alert').filter({ hasText: 'it may have gone through' })).toBeVisible();
  expect(await market.call('/api/market')).toMatchObject({ missions: 1 });
});

test('a link lets a wallet allow a key to spend its deposit, and revoke it', async ({ page, context, market }) => {
  const wallet: InjectedWallet = await new InjectedWallet(market, await market.funded()).inject(context);
  const key: string = person().address.toLowerCase();
  await page.goto(`/world?grant=${key}&cap=0.05`);
  await expect(panel(page)).toContainText(key);
  await expect(panel(page)).toContainText('Whoever holds this key can spend 0.05 MON of your deposit');
  await button(page, 'Connect browser wallet').click();
  await page.getByLabel('Limit').fill('0.02');
  await button(page, 'Allow this key').click();
  await expect(panel(page)).toContainText('This key may spend 0.02 MON more. Its grant ends in 7 days. Your deposit is empty');
  await expectAccessible(page);
  await button(page, 'Revoke the key').click();
  await expect(panel(page)).not.toContainText('This key may spend');
  expect(wallet.approved.filter((method: string) => method === 'eth_sendTransaction')).toHaveLength(2);
});

test('on an outside chain with no public RPC, a browser wallet reads the chain and spends its deposit by signature', async ({ page, context, market }) => {
  await market.found('Faraway', 'code', 'approval');
  await context.route('**/api/config', async (route) => {
    const { data } = await (await route.fetch()).json();
    await route.fulfill({ json: { ok: true, data: { ...data, embedded: false, rpcUrl: null } } });
  });
  const direct: string[] = [];
  page.on('request', (request) => request.url().endsWith('/rpc') && direct.push(request.url()));
  await draft(page, 'No gas');
  await expect(panel(page)).toContainText('This needs a browser wallet, and none was found');
  await expect(button(page, 'Use a free test wallet')).toHaveCount(0);

  const wallet: InjectedWallet = await new InjectedWallet(market, await market.funded()).inject(context);
  await page.goto('/world?view=account');
  await button(page, 'Connect browser wallet').click();
  await page.getByLabel('Amount').fill('0.5');
  await button(page, 'Deposit').click();
  await expect(section(page, 'Funds')).toContainText('0.5 MON');
  await place(page, 'Hire').click();
  await page.getByLabel('What do you need?').fill('No gas');
  await page.getByLabel('Pay from my deposit').check();
  await page.getByLabel('Private').check();
  await hire(page);
  await button(page, 'Sign to read').click();
  await expect(words(page, 'Task text')).toHaveText('No gas');
  expect(wallet.approved.slice(-3)).toEqual(['eth_sendTransaction', 'eth_signTypedData_v4', 'personal_sign']);
  expect(direct).toEqual([]);
});
