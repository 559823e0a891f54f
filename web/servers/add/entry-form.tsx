import type { ReactNode } from "react";
import type { Candidate, Repository } from "../../repositories/queries.ts";
import { Fact, Facts } from "../../ui/facts.tsx";
import type { KeyRow } from "../credentials/key-rows.ts";
import { KEY_FIELDS } from "../credentials/keys-field.tsx";
import { urlOrCommand } from "../labels.ts";
import { wordsOf } from "../program/draft.ts";
import { CommandFields, CredentialsField, InstallPathField, PythonFields } from "../program/program-fields.tsx";
import { suggestProgramName } from "../suggest-name.ts";
import { type Adding, NameField, NewServerForm, useName } from "./new-server-form.tsx";
import { useNewProgram } from "./use-new-program.tsx";

export const languageLabels: Record<Candidate["detectedLanguage"], string> = { node: "Node", python: "Python" };

function folderLabel(path: string): string {
  return path === "" || path === "." ? "The repository's root" : path;
}

/** The review of one entry of a repository, with what the scan detected filled in. */
export function EntryForm({
  repository,
  candidate,
  onCreated,
}: Adding & { repository: Pick<Repository, "id" | "name">; candidate: Candidate }): ReactNode {
  const { repoRelative: entryPath, manifestPath } = candidate;
  const keys = candidate.envKeys.map((key, id): KeyRow => ({ id, key, place: "env", source: "server", value: "" }));
  const { create, props, settings, options } = useNewProgram({ keys });
  const [name, setName] = useName((taken) => suggestProgramName([`${repository.name}/${entryPath}`], taken));
  const installPath = props.draft.installPath.trim() || undefined;
  const words = wordsOf(props.draft);

  return (
    <NewServerForm
      {...{ create, onCreated }}
      record={{ ...settings, name, source: { kind: "repo", repoId: repository.id, entryPath, installPath } }}
      fields={["source.installPath", "python.interpreter", "python.requirementsPath", ...KEY_FIELDS]}
      moreFields={["command", "args", "env", "mounts"]}
      more={
        <>
          <CommandFields {...props} hasEntry />
          {options}
        </>
      }
    >
      <Facts>
        <Fact label="Language">{languageLabels[candidate.detectedLanguage]}</Fact>
        <Fact label="Starts as" code>
          {words.command ? urlOrCommand(words) : `${candidate.command} ${urlOrCommand(words)}`}
        </Fact>
        <Fact label="Working directory">{folderLabel(installPath ?? candidate.installPath)}</Fact>
        <Fact label="Dependencies">
          {props.draft.requirementsPath.trim() || manifestPath || "No manifest was found"}
        </Fact>
      </Facts>
      <NameField value={name} onValue={setName} error={create.error} />
      <InstallPathField {...props} detected={folderLabel(candidate.installPath)} />
      <PythonFields {...props} entry={entryPath} detected={manifestPath} />
      <CredentialsField {...props} suggested={candidate.optionalEnvKeys} />
    </NewServerForm>
  );
}
