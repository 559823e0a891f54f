import { type ReactNode, useId } from "react";
import { MemberPicker } from "../organization/member-picker.tsx";
import { Choice, ChoiceGroup } from "../ui/choice.tsx";
import { useServerPolicy } from "./policy.ts";
import type { Server } from "./queries.ts";

type Sharing = Server["sharing"];
type Props = { ownerId: string; value: Sharing; onValue(value: Sharing): void };

export function SharingField({ ownerId, value, onValue }: Props): ReactNode {
  const name = useId();
  const { mayShare } = useServerPolicy();
  const radio = { type: "radio", name } as const;
  return (
    <>
      <ChoiceGroup label="Shared with">
        <Choice
          {...radio}
          label="The organization"
          description="Every member can use it."
          checked={value === "organization"}
          disabled={!mayShare}
          onChange={() => onValue("organization")}
        />
        <Choice
          {...radio}
          label="Chosen members"
          description="Its owner, and those whom you pick."
          checked={Array.isArray(value)}
          disabled={!mayShare}
          onChange={() => onValue([])}
        />
        <Choice
          {...radio}
          label="Nobody"
          description={
            mayShare
              ? "Private to its owner. Admins can manage it, but not call it."
              : "Here only admins may share servers."
          }
          checked={value === "private"}
          onChange={() => onValue("private")}
        />
      </ChoiceGroup>
      {Array.isArray(value) && <MemberPicker label="Members" except={ownerId} value={value} onValue={onValue} />}
    </>
  );
}
