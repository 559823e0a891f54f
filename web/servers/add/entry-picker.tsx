import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { fieldError } from "../../api/errors.ts";
import { count } from "../../lib/format.ts";
import { type Candidate, type Discovery, type Repository, scan, useScan } from "../../repositories/queries.ts";
import { RepositoryForm } from "../../repositories/repository-form.tsx";
import { Button, Spinner } from "../../ui/button.tsx";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { TextField } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { shortCommit } from "../labels.ts";
import { EntryForm, languageLabels } from "./entry-form.tsx";
import type { Adding } from "./new-server-form.tsx";

function TypedPath({ repoId, onFound }: { repoId: string; onFound(candidate?: Candidate): void }): ReactNode {
  const [path, setPath] = useState("");
  const lookUp = useMutation({
    mutationFn: () => scan(repoId, path),
    onSuccess: ({ candidates }) => onFound(candidates[0]),
  });
  return (
    <Form onSubmit={lookUp.mutate} className="gap-y-2">
      <TextField
        label="Entry path"
        placeholder="tools/server.ts"
        className="font-mono"
        required
        value={path}
        onValue={setPath}
        error={fieldError(lookUp.error, "entryPath") ?? lookUp.error?.message}
      />
      <Button type="submit" className="self-start" pending={lookUp.isPending}>
        Use this file
      </Button>
    </Form>
  );
}

type Props = Adding & { repository: Repository };

function Entries({ found, repository, onCreated }: Props & { found: Discovery }): ReactNode {
  const group = useId();
  const { commit, isComplete } = found;
  const [chosen, setChosen] = useState(found.candidates.length === 1 ? found.candidates[0] : undefined);
  const isListed = found.candidates.some(({ repoRelative }) => repoRelative === chosen?.repoRelative);
  const candidates = chosen && !isListed ? [chosen, ...found.candidates] : found.candidates;
  return (
    <>
      {candidates.length > 0 ? (
        <ChoiceGroup label={`${count(candidates.length, "server")} at commit ${shortCommit(commit)}`}>
          <div className="max-h-60 divide-y overflow-y-auto">
            {candidates.map((candidate) => (
              <Choice
                key={candidate.repoRelative}
                type="radio"
                name={group}
                label={candidate.repoRelative}
                description={[languageLabels[candidate.detectedLanguage], ...candidate.envKeys].join(" · ")}
                checked={candidate.repoRelative === chosen?.repoRelative}
                onChange={() => setChosen(candidate)}
              />
            ))}
          </div>
        </ChoiceGroup>
      ) : (
        <Notice title={`No server was found at commit ${shortCommit(commit)}`}>
          The scan looks at committed files: <code>*.mcp.ts</code> and <code>*.mcp.js</code>, those under{" "}
          <code>.claude/mcp/</code>, and those that import an MCP SDK. Any other can be named below.
        </Notice>
      )}
      {!isComplete && (
        <Notice>The repository has more than a scan lists. Type the path of one that is not here.</Notice>
      )}
      <Disclosure title="Type a path" open={found.candidates.length === 0 || undefined}>
        <TypedPath repoId={repository.id} onFound={setChosen} />
      </Disclosure>
      {chosen && (
        <EntryForm key={chosen.repoRelative} repository={repository} candidate={chosen} onCreated={onCreated} />
      )}
    </>
  );
}

export function EntryPicker(props: Props): ReactNode {
  const { id, name } = props.repository;
  const query = useScan(id);
  const [isEditing, setEditing] = useState(false);
  if (isEditing) {
    return (
      <RepositoryForm
        stored={props.repository}
        action="Save and scan"
        cancel={<Button onClick={() => setEditing(false)}>Back</Button>}
        onSaved={() => {
          setEditing(false);
          void query.refetch();
        }}
      />
    );
  }
  if (query.data) return <Entries {...props} found={query.data} />;
  if (query.isFetching) {
    return (
      <p role="status" className="flex items-center gap-2.5 rounded-lg border p-3">
        <Spinner />
        Fetching and scanning {name}…
      </p>
    );
  }
  return (
    <Notice tone="bad" title="The repository could not be scanned">
      <p className="whitespace-pre-wrap">{query.error?.message}</p>
      <div className="mt-3 flex flex-wrap gap-2">
        <Button onClick={() => query.refetch()}>Scan again</Button>
        <Button onClick={() => setEditing(true)}>Edit repository</Button>
      </div>
    </Notice>
  );
}
