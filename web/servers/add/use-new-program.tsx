import { type ReactNode, useState } from "react";
import { type ServerChange, useCreateServer } from "../mutations.ts";
import { type ProgramEdits, programChange, programDraft } from "../program/draft.ts";
import { EnvField, type ProgramProps } from "../program/program-fields.tsx";
import { MountsField, NetworkField } from "../program/reach-fields.tsx";
import type { Server } from "../queries.ts";

type NewProgram = {
  create: ReturnType<typeof useCreateServer>;
  props: ProgramProps;
  /** The part of the new record that these fields make. */
  settings: ServerChange;
  /** The fields for variables, folders and the network. */
  options: ReactNode;
};

/** The state of a form that adds a command, or an entry of a repository or a bundle. */
export function useNewProgram(initial: ProgramEdits = {}): NewProgram {
  const create = useCreateServer();
  const [edits, setEdits] = useState(initial);
  const [mounts, setMounts] = useState<Server["mounts"]>([]);
  const [network, setNetwork] = useState(true);
  const draft = programDraft(undefined, edits);
  const props: ProgramProps = { draft, onEdit: (more) => setEdits({ ...edits, ...more }), error: create.error };
  return {
    create,
    props,
    settings: { ...programChange(undefined, draft), type: "stdio", mounts, network },
    options: (
      <>
        <EnvField {...props} />
        <MountsField mounts={mounts} onChange={setMounts} error={create.error} />
        <NetworkField value={network} onValue={setNetwork} />
      </>
    ),
  };
}
