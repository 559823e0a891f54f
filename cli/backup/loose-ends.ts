// What was under way at the instant of a backup.
import { noteRestore } from "../launcher/restored.ts";
import { openD1 } from "./storage.ts";

/** A new login or server gets its tools a moment after it is stored. Cron runs the tests that are planned here. */
const PLAN_MISSED_TESTS = `
  WITH missed (server_id, member_id) AS (
    SELECT server_id, member_id FROM logins
      WHERE state = 'signed_in' AND NOT EXISTS (SELECT 1 FROM catalogs WHERE login_id = logins.id)
    UNION SELECT id, owner_id FROM servers WHERE test_status = 'untested' AND auth_type IN ('none', 'apiKey')
    EXCEPT SELECT server_id, member_id FROM startups WHERE kind = 'test'
  )
  INSERT INTO startups (organization_id, server_id, id, member_id, kind, due_at)
    SELECT organization_id, server_id, lower(hex(randomblob(16))), member_id, 'test', 0
    FROM missed JOIN servers ON servers.id = server_id WHERE enabled AND member_id IS NOT NULL`;

/** Finishes what is harmless to repeat, and ends what may have been done since. Returns how many executions end. */
export function tieUpLooseEnds(data: string): number {
  noteRestore(data);
  using database = openD1(data);
  const now = Date.now();
  database.exec(PLAN_MISSED_TESTS);
  database.prepare("UPDATE approvals SET expires_at = ? WHERE open_key IS NOT NULL AND expires_at > ?").run(now, now);
  // Cron wakes them, and each then sees for itself that it comes from a backup.
  return Number(database.prepare("UPDATE executions SET due_at = 0 WHERE due_at IS NOT NULL").run().changes);
}
