/** Each is `<kind of target>.<what happened>`. They are stored, so one that has shipped keeps its spelling. */
export const AUDIT_ACTIONS = [
  "organization.created",
  "organization.updated",
  "member.joined",
  "member.updated",
  "member.role_changed",
  "member.removed",
  "member.left",
  "member.password_changed",
  "member.password_reset",
  "member.password_recovered",
  "member.reset_link_created",
  "member.sso_linked",
  "member.sso_unlinked",
  "invitation.created",
  "invitation.revoked",
  "sso.created",
  "sso.updated",
  "sso.deleted",
  "key.created",
  "key.revoked",
  "client.authorized",
  "client.revoked",
  "secret.created",
  "secret.updated",
  "secret.deleted",
  "repository.created",
  "repository.updated",
  "repository.handed_over",
  "repository.deleted",
  "bundle.uploaded",
  "bundle.updated",
  "bundle.deleted",
  "server.created",
  "server.imported",
  "server.updated",
  "server.enabled",
  "server.disabled",
  "server.reinstall_started",
  "server.reinstalled",
  "server.tools_accepted",
  "server.handed_over",
  "server.deleted",
  "login.created",
  "login.expired",
  "login.ended",
  "login.deleted",
  "webhook.created",
  "webhook.updated",
  "webhook.secret_rotated",
  "webhook.deleted",
] as const;

export type AuditAction = (typeof AUDIT_ACTIONS)[number];
export type TargetKind = AuditAction extends `${infer Kind}.${string}` ? Kind : never;

export const TARGET_KINDS = [...new Set(AUDIT_ACTIONS.map(targetKindOf))];

export function targetKindOf(action: AuditAction): TargetKind {
  return action.split(".")[0] as TargetKind;
}
