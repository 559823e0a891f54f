import { useMutation } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { type ReactNode, useState } from "react";
import { limits, MEBIBYTE } from "../../../workers/platform/limits.ts";
import { unwrap } from "../../api/client.ts";
import { fieldError } from "../../api/errors.ts";
import { SelectField } from "../../ui/field.tsx";
import { FileDrop } from "../../ui/file-drop.tsx";
import { Notice } from "../../ui/notice.tsx";
import { KEY_FIELDS } from "../credentials/keys-field.tsx";
import { CommandFields, CredentialsField, PythonFields } from "../program/program-fields.tsx";
import { serversApi } from "../queries.ts";
import { suggestProgramName } from "../suggest-name.ts";
import { type Adding, NameField, NewServerForm, useName } from "./new-server-form.tsx";
import { useNewProgram } from "./use-new-program.tsx";

type Bundle = InferResponseType<typeof serversApi.upload.$post, 201>;

const LIMIT = `${limits.bundleBytes / MEBIBYTE} MiB`;

async function uploadBundle(file: File): Promise<Bundle> {
  if (file.size > limits.bundleBytes) throw new Error(`${file.name} is larger than the limit of ${LIMIT}.`);
  return unwrap(serversApi.upload.$post({ form: { file } }));
}

function BundleForm({ uploaded, onCreated }: Adding & { uploaded: Bundle }): ReactNode {
  const { bundleId, originalName, candidateEntries } = uploaded;
  const { create, props, settings, options } = useNewProgram();
  const [name, setName] = useName((taken) => suggestProgramName([originalName], taken));
  const [entry, setEntry] = useState(uploaded.entry);
  const choose = useMutation({
    mutationFn: (entry: string) =>
      unwrap(serversApi.upload[":id"].$patch({ param: { id: bundleId }, json: { entry } })),
    onSuccess: (bundle) => setEntry(bundle.entry),
  });
  return (
    <NewServerForm
      {...{ create, onCreated }}
      record={{ ...settings, name, bundleId }}
      fields={["python.interpreter", "python.requirementsPath", ...KEY_FIELDS]}
      moreFields={["command", "args", "env", "mounts"]}
      more={
        <>
          <CommandFields {...props} hasEntry />
          {options}
        </>
      }
    >
      <SelectField
        label="Entry file"
        note={originalName}
        value={choose.isPending ? choose.variables : entry}
        onValue={choose.mutate}
        error={choose.error?.message}
      >
        {candidateEntries.map((candidate) => (
          <option key={candidate}>{candidate}</option>
        ))}
      </SelectField>
      <PythonFields {...props} entry={entry} />
      <NameField value={name} onValue={setName} error={create.error} />
      <CredentialsField {...props} />
    </NewServerForm>
  );
}

export function BundleWay({ onCreated }: Adding): ReactNode {
  const upload = useMutation({ mutationFn: uploadBundle });
  return (
    <>
      <FileDrop
        accept=".zip,application/zip"
        hint={`Or drop it here: a zip of a Node or Python server, of up to ${LIMIT}.`}
        pending={upload.isPending}
        onFile={upload.mutate}
      />
      {upload.error && <Notice tone="bad">{fieldError(upload.error, "file") ?? upload.error.message}</Notice>}
      {upload.data ? (
        <BundleForm key={upload.data.bundleId} uploaded={upload.data} onCreated={onCreated} />
      ) : (
        <p className="text-muted">
          A bundle has no history and cannot be reinstalled. Where you can, use a repository.
        </p>
      )}
    </>
  );
}
