/** Each step runs once in an object's life. Add to the end, and never change one that has been released. */
const STEPS = [
  `create table series (
    seriesId integer primary key, memberId text not null, memberName text not null,
    via text not null, viaId text, viaName text, agentName text,
    method text not null, serverId text, serverName text, toolName text,
    decision text not null, reason text not null, isConcealed integer not null, outcome text not null, errorCode text
  );
  -- Every combination of the four filters is the start of one of these.
  create index series_by_member on series (memberId, serverName, toolName, outcome);
  create index series_by_server on series (serverName, toolName, outcome);
  create index series_by_tool on series (toolName, memberId, outcome);
  create index series_by_outcome on series (outcome, memberId, serverName);
  create index series_by_outcome_and_server on series (outcome, serverName);
  create index series_by_outcome_and_tool on series (outcome, toolName);

  create table calls (
    id integer primary key, seriesId integer not null,
    durationMs integer not null, requestBytes integer not null, responseBytes integer not null, requestId text
  );
  create index calls_by_series on calls (seriesId);
  create table payloads (id integer primary key, json text not null);

  create table hours (
    seriesId integer not null, hour integer not null,
    calls integer not null, totalMs integer not null, maxMs integer not null,
    primary key (seriesId, hour)
  ) without rowid;
  create index hours_by_age on hours (hour);

  create table batches (id text primary key) without rowid;`,
  "alter table calls add column executionId text;",
];

/** Zero for an object that holds nothing. */
export function schemaVersion(storage: DurableObjectStorage): number {
  return storage.kv.get<number>("schemaVersion") ?? 0;
}

export function upgradeSchema(storage: DurableObjectStorage): void {
  const missing = STEPS.slice(schemaVersion(storage));
  if (missing.length === 0) return;
  storage.transactionSync(() => {
    for (const step of missing) storage.sql.exec(step);
    storage.kv.put("schemaVersion", STEPS.length);
  });
}
