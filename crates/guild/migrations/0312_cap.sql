-- What the admin key has spent through MCP and A2A in the last day.
create table cap_charges (
    key text primary key,
    doc text not null,
    charged_at bigint not null
);
create index cap_charges_by_time on cap_charges (charged_at);
