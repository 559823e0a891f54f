import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { type Answer, unwrap } from "../api/client.ts";
import { saveAsNamedBy } from "../api/download.ts";
import { Button } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";

const formats = [
  { id: "jsonl", label: "JSON Lines" },
  { id: "csv", label: "CSV" },
] as const;

type Format = (typeof formats)[number]["id"];
type FileAnswer = Answer & { headers: Headers; blob(): Promise<Blob> };

async function save(request: Promise<FileAnswer>): Promise<void> {
  const answer = await request.catch(() => undefined);
  // Throws the API's refusal, or says that it could not be reached.
  if (!answer?.ok) return void (await unwrap(request));
  const content = await answer.blob().catch(() => Promise.reject(new Error("The export broke off. Try again.")));
  saveAsNamedBy(answer, content);
}

export function ExportButtons({ request }: { request(format: Format): Promise<FileAnswer> }): ReactNode {
  const download = useMutation({ mutationFn: (format: Format) => save(request(format)), onError: toastError });
  return (
    <div className="flex gap-2">
      {formats.map(({ id, label }) => (
        <Button
          key={id}
          icon={Download}
          aria-label={`Export as ${label}`}
          pending={download.isPending && download.variables === id}
          onClick={() => download.mutate(id)}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}
