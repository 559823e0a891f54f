// Limits on OAuth clients.
import { expect } from "vitest";
import { limits } from "../../workers/platform/limits.ts";
import { addMember } from "../support/members.ts";
import { decide, leadsTo, oauthClient, REDIRECT_URI, register } from "../support/oauth.ts";
import type { Patchbay, Reply } from "../support/patchbay.ts";
import { writeStored } from "../support/stored.ts";
import { counted } from "./counts.ts";
import { refusalOf, sized, type Trial, type Trials, times } from "./trial.ts";

/** In OAuth, `error` is a code and the sentence has a field of its own. */
async function registerPlainly(patchbay: Patchbay, metadata?: object): Promise<Reply> {
  const reply = await register(patchbay, metadata);
  return { ...reply, body: { ...reply.body, error: reply.body.error_description } };
}

function registering(metadataOf: (size: number) => { redirect_uris: string[] }): Trial["attempt"] {
  return (patchbay, size) => {
    const metadata = metadataOf(size);
    return refusalOf(
      patchbay,
      () => registerPlainly(patchbay, metadata),
      (body) => expect(body.redirect_uris).toEqual(metadata.redirect_uris),
    );
  };
}

const WHOLE = { client_name: "Padded", redirect_uris: [REDIRECT_URI], token_endpoint_auth_method: "none" };

export const CLIENTS: Trials = {
  oauthBodyBytes: {
    attempt: registering((size) => sized(size, (padding) => ({ ...WHOLE, padding }))),
    says: `${limits.oauthBodyBytes} bytes`,
  },
  redirectUris: registering((size) => ({ redirect_uris: times(size, (index) => `${REDIRECT_URI}/${index}`) })),
  redirectUriLength: registering((size) => ({ redirect_uris: [REDIRECT_URI.padEnd(size, "x")] })),
  ...counted("registrationsPerMinute", {
    table: "oauth_clients",
    counts: ({ approved_at }) => approved_at === null,
    unique: ["id", "client_id"],
    says: "in the last minute",
    prepare(patchbay) {
      writeStored(patchbay, "delete from oauth_clients where approved_at is null");
      return () => registerPlainly(patchbay);
    },
  }),
  ...counted("grantsPerMember", {
    table: "grants",
    counts: (row, last) => row.member_id === last.member_id,
    async prepare(patchbay) {
      const member = await addMember(patchbay);
      const page = await leadsTo((await oauthClient(patchbay)).authorizationUrl());
      return () => decide(patchbay, member, page);
    },
  }),
};
