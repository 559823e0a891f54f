import { KeyRound, LogOut, UserCog, UserMinus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMe } from "../accounts/queries.ts";
import { ActionMenu } from "../ui/action-menu.tsx";
import type { Member } from "./queries.ts";
import { RemovalDialog } from "./removal-dialog.tsx";
import { ResetLinkDialog } from "./reset-link-dialog.tsx";
import { RoleDialog } from "./role-dialog.tsx";
import { outranks } from "./roles.tsx";

/** What the caller may do to one member. The API decides; this only leaves out what it would refuse. */
export function MemberActions({ member }: { member: Member }): ReactNode {
  const own = useMe().member;
  const [dialog, setDialog] = useState<string>();
  const isSelf = own.id === member.id;
  const mayManage = outranks(own.role, "member") && !outranks(member.role, own.role);
  const mayChangeRole = mayManage && (isSelf || own.role === "owner" || member.role === "member");
  const actions = [
    { opens: "role", label: "Change role", icon: UserCog, offered: mayChangeRole },
    { opens: "reset", label: "Reset password", icon: KeyRound, offered: outranks(own.role, member.role) },
    { opens: "removal", label: "Remove member", icon: UserMinus, offered: mayManage && !isSelf },
    { opens: "removal", label: "Leave organization", icon: LogOut, offered: isSelf },
  ].map(({ opens, ...action }) => ({ ...action, run: () => setDialog(opens) }));
  if (!actions.some(({ offered }) => offered)) return null;

  const shared = { member, onClose: () => setDialog(undefined) };
  return (
    <>
      <ActionMenu label={`Actions for ${member.name}`} actions={actions} />
      <RoleDialog {...shared} open={dialog === "role"} />
      <ResetLinkDialog {...shared} open={dialog === "reset"} />
      <RemovalDialog {...shared} open={dialog === "removal"} />
    </>
  );
}
