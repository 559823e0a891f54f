import type { ReactNode } from "react";
import { useRepositories } from "../../repositories/queries.ts";
import { useProcess } from "../../runner/queries.ts";
import { ExternalLink } from "../../ui/external-link.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { RelativeTime } from "../../ui/relative-time.tsx";
import { entryOf, identity } from "../labels.ts";
import { usePresetOf } from "../presets/queries.ts";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

function RepositoryFacts({ repoId, commit }: { repoId: string; commit: string }): ReactNode {
  const repositories = useRepositories().data;
  const repository = repositories?.find(({ id }) => id === repoId);
  return (
    <>
      <Fact label="Repository">
        {repository
          ? `${repository.name}, at ${repository.url}`
          : repositories && "Only its owner and admins see its address"}
      </Fact>
      <Fact label="Branch">{repository && (repository.branch ?? "Its default branch")}</Fact>
      <Fact label="Commit" code>
        {commit}
      </Fact>
    </>
  );
}

function summary({ source, bundleId, url }: Server, presetTitle: string | undefined): [answer: string, detail: string] {
  const unpinned = "Whoever runs it can change it at any time.";
  if (source?.kind === "preset") {
    const answer = `Patchbay's preset for ${presetTitle ?? source.presetName}.`;
    return [answer, url ? `The preset fixes its URL. ${unpinned}` : "The preset fixes its package and version."];
  }
  if (source?.kind === "repo") return ["A git repository.", "It stays on this commit until an admin reinstalls it."];
  if (bundleId) return ["An uploaded zip.", "Patchbay knows nothing of where its code was before that."];
  return url
    ? [`A remote server at ${new URL(url).host}.`, `Its URL was entered or imported. ${unpinned}`]
    : ["A command that an admin entered or imported.", "It is not one of Patchbay's presets."];
}

export function Provenance({ server }: { server: Server }): ReactNode {
  const { source } = server;
  const { preset, method } = usePresetOf(server);
  const install = useProcess(server).data?.install;
  const [answer, detail] = summary(server, preset?.title);
  return (
    <>
      <Answer detail={detail}>{answer}</Answer>
      <Facts>
        {source?.kind === "repo" && <RepositoryFacts {...source} />}
        <Fact label="Entry file" code>
          {entryOf(server)}
        </Fact>
        <Fact label="Installed" code>
          {install?.packages.join("\n")}
        </Fact>
        <Fact label="Method">{method?.label}</Fact>
        <Fact label="Documentation">{preset && <ExternalLink href={preset.docsUrl} />}</Fact>
        <Fact label="Calls itself">{identity(server)}</Fact>
        <Fact label="Owner">
          {server.ownerName} ({server.ownerEmail})
        </Fact>
        <Fact label="Added">
          <RelativeTime value={server.createdAt} />
        </Fact>
      </Facts>
    </>
  );
}
