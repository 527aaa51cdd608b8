import { parseEventLogs, type Hex, type TransactionReceipt } from 'viem';
import { api, ApiError, data } from '../api/client';
import type { Submission } from '../api/types';
import { registryAbi } from '../chain/abi';
import type { Call } from '../chain/calls';
import { isRejection } from '../chain/explain';
import type { Network } from '../chain/network';
import { randomHex } from '../chain/texts';
import { sameAddress } from '../format/words';
import { authorize } from './funding';
import { discard, flush, keep, type Letter } from './outbox';
import type { Signer } from './useWallet';

export interface Sent {
  missionId?: number | null;
  guildId?: number | null;
}

/** Called once the wallet has signed, and only the chain is left to wait for. */
type Signed = () => void;

const CALL_TYPES = {
  Call: [{ name: 'signer', type: 'address' }, { name: 'data', type: 'bytes' }, { name: 'nonce', type: 'uint256' }, { name: 'deadline', type: 'uint256' }],
} as const;
const SIGNATURE_SECONDS: number = 1800;
const RELAY_TRIES: number = 3;
const UNCONFIRMED: string = 'It was signed and sent, but no confirmation came. Look under My missions before you try again, since it may have gone through.';

/** The relay answers a repeat as it did the first, so trying again cannot pay twice. */
async function relay(submission: Submission, { text }: Call): Promise<Sent> {
  for (let tries: number = 1; ; tries++) {
    try {
      return await data(api.POST('/api/relay', { body: { ...submission, text: text?.text, salt: text?.salt } }));
    } catch (error) {
      // A limit that refuses a repeat says nothing of the first try.
      if (!(error instanceof ApiError) || !error.passing || (error.status === 429 && tries === 1)) throw error;
      if (tries === RELAY_TRIES) throw new Error(UNCONFIRMED, { cause: error });
      await new Promise((resolve) => setTimeout(resolve, 1000 * tries));
    }
  }
}

export async function deadline({ reader }: Network): Promise<bigint> {
  // The head of an idle chain can be old, and a test chain's clock can be ahead.
  return BigInt(Math.max(Number((await reader.getBlock()).timestamp), Math.floor(Date.now() / 1000)) + SIGNATURE_SECONDS);
}

async function sendSignedCall(call: Call, signer: Signer, network: Network, signed: Signed): Promise<Sent> {
  const { chain, registry } = network;
  const message = { signer: signer.account.address, data: call.data, nonce: BigInt(randomHex(16)), deadline: await deadline(network) };
  const domain = { name: 'GuildRegistry', version: '1', chainId: chain.id, verifyingContract: registry };
  const signature: Hex = await signer.signTypedData({ domain, types: CALL_TYPES, primaryType: 'Call', message });
  signed();
  return relay({ call: { ...message, nonce: String(message.nonce), deadline: String(message.deadline), signature } }, call);
}

async function sendRawTransaction(call: Call, gas: bigint, signer: Signer, { registry }: Network, signed: Signed): Promise<Sent> {
  const request = await signer.prepareTransactionRequest({ to: registry, data: call.data, value: call.value, gas });
  const signedTransaction: Hex = await signer.signTransaction(request);
  signed();
  return relay({ signedTransaction }, call);
}

function created({ logs }: TransactionReceipt, { registry }: Network): Sent {
  const sent: Sent = {};
  for (const event of parseEventLogs({ abi: registryAbi, logs: logs.filter(({ address }) => sameAddress(address, registry)) })) {
    if (event.eventName === 'MissionCreated') sent.missionId = Number(event.args.missionId);
    if (event.eventName === 'GuildCreated') sent.guildId = Number(event.args.guildId);
  }
  return sent;
}

/** A browser wallet broadcasts by itself, so the text is kept before it is asked and attached afterwards. */
async function sendThroughWallet(call: Call, gas: bigint, signer: Signer, network: Network, signed: Signed): Promise<Sent> {
  const { registry, reader, scope } = network;
  const letter: Letter | undefined = call.text && { ...call.text, client: signer.account.address, savedAt: Date.now() };
  if (letter) keep(scope, letter);
  const hash: Hex = await signer.sendTransaction({ to: call.to ?? registry, data: call.data, value: call.value, gas }).catch((error: unknown) => {
    // After any other failure the transaction may still be on its way.
    if (letter && isRejection(error)) discard(scope, letter);
    throw error;
  });
  signed();
  let replaced: boolean = false;
  const receipt: TransactionReceipt = await reader.waitForTransactionReceipt({ hash, onReplaced: ({ reason }) => (replaced = reason !== 'repriced') }).catch(() => {
    throw new Error(UNCONFIRMED);
  });
  if (replaced) throw new Error('Your wallet replaced the transaction with another, so this did not happen.');
  if (receipt.status !== 'success') throw new Error('The transaction failed on chain, and only its gas was spent. Check where things stand and try again.');
  await flush(scope);
  return created(receipt, network);
}

/** Carries a call to the registry by the way that suits the wallet, and resolves once it is mined. */
export async function send({ draws, ...unfunded }: Call, signer: Signer, network: Network, signed: Signed): Promise<Sent> {
  const { reader, registry } = network;
  const call: Call = draws ? { ...unfunded, data: draws.data(await authorize(draws.amount, await deadline(network), signer, network)) } : unfunded;
  const { address, type } = signer.account;
  if (call.fromDeposit || (!call.value && !call.to && (await reader.getBalance({ address })) === 0n)) return sendSignedCall(call, signer, network, signed);
  // A refusal shows here, with its reason, before the wallet is troubled.
  const estimate: bigint = await reader.estimateGas({ account: address, to: call.to ?? registry, data: call.data, value: call.value });
  // The cost moves a little if another transaction lands first.
  const gas: bigint = (estimate * 5n) / 4n;
  return (type === 'local' && !call.to ? sendRawTransaction : sendThroughWallet)(call, gas, signer, network, signed);
}
