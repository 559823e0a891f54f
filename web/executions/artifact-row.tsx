import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, FileText, Image } from "lucide-react";
import type { ReactNode } from "react";
import type { Artifact } from "../../workers/executions/schemas.ts";
import { MEBIBYTE } from "../../workers/platform/limits.ts";
import { unwrap } from "../api/client.ts";
import { saveAs } from "../api/download.ts";
import { spelled } from "../approvals/labels.ts";
import { fileSize } from "../lib/format.ts";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { toastError } from "../ui/toast.tsx";
import { Fold } from "./fold.tsx";
import { executionApi } from "./queries.ts";

type Props = { executionId: string; artifact: Artifact };

const PREVIEW_BYTES = 5 * MEBIBYTE;
const TEXT = /^text\/|[/+]json$/;

async function load({ executionId, artifact }: Props): Promise<Blob> {
  const param = { id: executionId, artifactId: artifact.id };
  const response: Response = await executionApi.artifacts[":artifactId"].$get({ param });
  if (!response.ok) await unwrap(Promise.resolve(response));
  return response.blob();
}

function isImage({ mediaType }: Artifact): boolean {
  return mediaType.startsWith("image/");
}

/** The dashboard's content policy lets in no other address for an image's bytes. */
function asDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(String(reader.result));
    reader.onerror = (): void => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

function Preview(props: Props): ReactNode {
  const { artifact } = props;
  const query = useQuery({
    queryKey: ["artifacts", artifact.id],
    queryFn: () => load(props).then((blob) => (isImage(artifact) ? asDataUrl(blob) : blob.text())),
    staleTime: "static",
  });
  function show(content: string): ReactNode {
    if (isImage(artifact))
      return <img src={content} alt={artifact.name} className="max-h-120 self-start rounded-lg border" />;
    if (artifact.mediaType !== "text/markdown") return <CodeBlock title={artifact.name} text={content} />;
    return (
      <div className="panel p-4">
        <Markdown text={content} />
      </div>
    );
  }
  return (
    <QueryView query={query} skeleton={<Skeleton className="h-16" />}>
      {show}
    </QueryView>
  );
}

export function ArtifactRow(props: Props): ReactNode {
  const { artifact } = props;
  const download = useMutation({
    mutationFn: async () => saveAs(artifact.name, await load(props)),
    onError: toastError,
  });
  const hasPreview = artifact.bytes <= PREVIEW_BYTES && (isImage(artifact) || TEXT.test(artifact.mediaType));
  const summary = (
    <>
      <span className="min-w-0 flex-1 truncate text-muted">
        <span className="mr-1 font-medium text-ink">{spelled(artifact.name)}</span> {artifact.description}
      </span>
      <span className="shrink-0 text-muted text-xs tabular-nums">{fileSize(artifact.bytes)}</span>
    </>
  );
  return (
    <Fold icon={isImage(artifact) ? Image : FileText} summary={summary}>
      {hasPreview ? <Preview {...props} /> : <p className="text-muted">This file has no preview.</p>}
      <Button icon={Download} className="self-start" pending={download.isPending} onClick={() => download.mutate()}>
        Download
      </Button>
    </Fold>
  );
}
