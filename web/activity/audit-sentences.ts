import type { AuditEvent } from "../../workers/activity/schemas.ts";

/** What follows the actor's name. `{target}` and `{fields}` are filled in. */
const SENTENCES: Record<AuditEvent["action"], string> = {
  "organization.created": "created the organization {target}",
  "organization.updated": "changed {fields} of the organization {target}",
  "organization.limits_changed": "set {fields} for the organization {target}",
  "organization.suspended": "suspended the organization {target}",
  "organization.resumed": "lifted the suspension of the organization {target}",
  "member.joined": "joined the organization",
  "member.updated": "changed their {fields}",
  "member.role_changed": "changed the role of {target}",
  "member.removed": "removed the member {target}",
  "member.left": "left the organization",
  "member.password_changed": "changed their password",
  "member.password_reset": "reset the password of {target}, by an admin's link",
  "member.password_recovered": "reset the password of {target}, by the operator's link",
  "member.reset_link_created": "issued a password-reset link for {target}",
  "member.sso_linked": "linked their account to single sign-on",
  "member.sso_unlinked": "unlinked their account from single sign-on",
  "invitation.created": "invited {target}",
  "invitation.revoked": "revoked the invitation to {target}",
  "sso.created": "set up single sign-on",
  "sso.updated": "changed {fields} of single sign-on",
  "sso.deleted": "removed single sign-on",
  "key.created": "created the API key {target}",
  "key.revoked": "revoked the API key {target}",
  "client.authorized": "connected the client {target}",
  "client.revoked": "disconnected the client {target}",
  "secret.created": "added the secret {target}",
  "secret.updated": "replaced the secret {target}",
  "secret.deleted": "deleted the secret {target}",
  "repository.created": "registered the repository {target}",
  "repository.updated": "changed {fields} of the repository {target}",
  "repository.handed_over": "handed the repository {target} to a new owner",
  "repository.deleted": "deleted the repository {target}",
  "workspace.created": "created the workspace {target}",
  "workspace.deleted": "deleted the workspace {target}",
  "bundle.uploaded": "uploaded the bundle {target}",
  "bundle.updated": "changed {fields} of the bundle {target}",
  "bundle.deleted": "deleted the bundle {target}",
  "server.created": "added the server {target}",
  "server.imported": "imported the server {target}",
  "server.updated": "changed {fields} of the server {target}",
  "server.enabled": "switched on the server {target}",
  "server.disabled": "switched off the server {target}",
  "server.reinstall_started": "began to reinstall the server {target}",
  "server.reinstalled": "reinstalled the server {target}",
  "server.tools_accepted": "accepted changes to {fields} of the server {target}",
  "server.handed_over": "handed the server {target} to a new owner",
  "server.deleted": "deleted the server {target}",
  "agent.created": "created the agent {target}",
  "agent.imported": "imported the agent {target}",
  "agent.restored": "restored the agent {target}",
  "agent.updated": "changed {fields} of the agent {target}",
  "agent.handed_over": "handed the agent {target} to a new owner",
  "agent.deleted": "deleted the agent {target}",
  "team.created": "created the team {target}",
  "team.imported": "imported the team {target}",
  "team.updated": "changed {fields} of the team {target}",
  "team.handed_over": "handed the team {target} to a new owner",
  "team.deleted": "retired the team {target}",
  "provider.created": "added the model provider {target}",
  "provider.updated": "changed the model provider {target}",
  "provider.deleted": "deleted the model provider {target}",
  "price.updated": "set the price of {target}",
  "price.deleted": "removed the price of {target}",
  "workflow.created": "created the workflow {target}",
  "workflow.updated": "changed {fields} of the workflow {target}",
  "workflow.handed_over": "handed the workflow {target} to a new owner",
  "workflow.deleted": "deleted the workflow {target}",
  "login.created": "logged in to {target}",
  "login.expired": "found that the login of {target} has expired",
  "login.ended": "ended the login of {target}",
  "login.deleted": "logged out of {target}",
  "approval.approved": "approved a call to {target}",
  "approval.denied": "denied a call to {target}",
  "approval.always_allowed": "chose to always allow {target}",
  "approval.taken_back": "stopped always allowing {target}",
  "webhook.created": "added the webhook {target}",
  "webhook.updated": "changed {fields} of the webhook {target}",
  "webhook.secret_rotated": "replaced the signing secret of the webhook {target}",
  "webhook.deleted": "deleted the webhook {target}",
};

const MOST_FIELDS = 6;
const list = new Intl.ListFormat("en-GB");

export type Phrase = { kind: "actor" | "target" | "field" | "words"; text: string };

/** An event as a sentence, in parts, so that names can be set apart and stay text. */
export function phrasesOf({ action, actorId, actorName, targetName, fields }: AuditEvent): Phrase[] {
  const actor = actorId === null ? "Patchbay" : (actorName ?? "A former member");
  const rest = ` ${SENTENCES[action]}`.split(/(\{\w+\})/).flatMap((text): Phrase[] => {
    if (text === "{target}") return [{ kind: "target", text: targetName ?? "(unnamed)" }];
    return text === "{fields}" ? fieldPhrases(fields) : [{ kind: "words", text }];
  });
  return [{ kind: "actor", text: actor }, ...rest];
}

function fieldPhrases(fields: string[]): Phrase[] {
  const shown = fields.slice(0, MOST_FIELDS);
  const more = fields.length > MOST_FIELDS ? [`${fields.length - MOST_FIELDS} more`] : [];
  return list
    .formatToParts([...shown, ...more])
    .map(({ value }) => ({ kind: shown.includes(value) ? "field" : "words", text: value }));
}
