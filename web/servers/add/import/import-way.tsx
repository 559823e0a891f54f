import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { limits } from "../../../../workers/platform/limits.ts";
import { fieldError } from "../../../api/errors.ts";
import { readTextFile } from "../../../lib/text-file.ts";
import { Button } from "../../../ui/button.tsx";
import { DialogActions, DialogClose } from "../../../ui/dialog.tsx";
import { TextAreaField } from "../../../ui/field.tsx";
import { FileDrop } from "../../../ui/file-drop.tsx";
import { Form, FormError } from "../../../ui/form.tsx";
import { ImportOutcome } from "./import-outcome.tsx";
import { ImportPreview } from "./import-preview.tsx";
import { type ImportResult, useImport } from "./queries.ts";

const EXAMPLE = `{
  "mcpServers": {
    "memory": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"] }
  }
}`;

export type Config = { text: string; fileName?: string };

async function readConfig(file: File): Promise<Config> {
  if (file.size > limits.requestBytes) throw new Error(`${file.name} is too large to be a client's config.`);
  return { text: await readTextFile(file), fileName: file.name };
}

export function ImportWay(): ReactNode {
  const [config, setConfig] = useState<Config>({ text: "" });
  const [outcome, setOutcome] = useState<ImportResult>();
  const preview = useImport();
  const read = useMutation({
    mutationFn: readConfig,
    onSuccess(fromFile) {
      setConfig(fromFile);
      preview.mutate({ ...fromFile, dryRun: true });
    },
  });

  function back(): void {
    setOutcome(undefined);
    preview.reset();
  }

  if (outcome) return <ImportOutcome result={outcome} onBack={back} />;
  if (preview.data) return <ImportPreview config={config} first={preview.data} onBack={back} onDone={setOutcome} />;
  return (
    <Form onSubmit={() => preview.mutate({ ...config, dryRun: true })}>
      <FileDrop hint="Or drop one from Claude, Codex, Cursor, VS Code or another client." onFile={read.mutate}>
        <TextAreaField
          label="Config"
          note={config.fileName ?? "JSON, TOML or YAML"}
          placeholder={EXAMPLE}
          hint="You see a preview first. Nothing is stored or started until you connect."
          className="font-mono sm:min-h-40 sm:text-xs/5"
          required
          value={config.text}
          onValue={(text) => setConfig({ text })}
          error={fieldError(preview.error, "text")}
        />
      </FileDrop>
      <FormError error={read.error ?? preview.error} fields={["text"]} />
      <DialogActions>
        <DialogClose />
        <Button type="submit" variant="primary" pending={preview.isPending}>
          Preview
        </Button>
      </DialogActions>
    </Form>
  );
}
