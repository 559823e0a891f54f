type ToolsByServer = Record<string, string[]>;

/** An agent's boundary, as its record has it. Each change below leaves alone whatever it is not about. */
export type ToolRules = {
  externalMcpServers: string[];
  disabledMcpTools: ToolsByServer;
  allowedMcpTools: ToolsByServer;
  pinnedMcpTools: ToolsByServer;
};

/** All of a server's tools but the disabled ones, or only the named ones. */
export type Mode = "except" | "only";

/** A server may be named `constructor`. */
export function listOf(lists: ToolsByServer, server: string): string[] | undefined {
  return Object.hasOwn(lists, server) ? lists[server] : undefined;
}

export function modeOf(rules: ToolRules, server: string): Mode {
  return listOf(rules.allowedMcpTools, server) ? "only" : "except";
}

export function checkerOf(rules: ToolRules, server: string): (tool: string) => boolean {
  const disabled = new Set(listOf(rules.disabledMcpTools, server));
  const named = new Set(listOf(rules.allowedMcpTools, server));
  const takesAll = modeOf(rules, server) === "except";
  return (tool) => (takesAll || named.has(tool)) && !disabled.has(tool);
}

export function toggled(list: string[] | undefined, names: string[], isIn: boolean): string[] {
  const changed = new Set(names);
  const others = (list ?? []).filter((name) => !changed.has(name));
  return isIn ? [...others, ...changed] : others;
}

function withList(lists: ToolsByServer, server: string, list: string[] | undefined): ToolsByServer {
  const others = Object.fromEntries(Object.entries(lists).filter(([name]) => name !== server));
  return list ? { ...others, [server]: list } : others;
}

/** For the lists in which being empty is the same as being absent. That of the only tools is not one. */
function withToggled(lists: ToolsByServer, server: string, names: string[], isIn: boolean): ToolsByServer {
  const list = toggled(listOf(lists, server), names, isIn);
  return withList(lists, server, list.length > 0 ? list : undefined);
}

/** Its tools' rules stay, so that giving the server back does not switch them all on. */
export function selectServer(rules: ToolRules, server: string, isOn: boolean): ToolRules {
  return { ...rules, externalMcpServers: toggled(rules.externalMcpServers, [server], isOn) };
}

export function pinTool(rules: ToolRules, server: string, tool: string, isPinned: boolean): ToolRules {
  return { ...rules, pinnedMcpTools: withToggled(rules.pinnedMcpTools, server, [tool], isPinned) };
}

export function checkTools(rules: ToolRules, server: string, tools: string[], isOn: boolean): ToolRules {
  const named = listOf(rules.allowedMcpTools, server);
  return {
    ...rules,
    allowedMcpTools: withList(rules.allowedMcpTools, server, named && toggled(named, tools, isOn)),
    disabledMcpTools: withToggled(rules.disabledMcpTools, server, tools, !isOn && !named),
    pinnedMcpTools: withToggled(rules.pinnedMcpTools, server, isOn ? [] : tools, false),
  };
}

/** The names in a server's rules that are not among its `listed` tools. */
export function unlistedIn(lists: ToolsByServer, server: string, listed: string[]): string[] {
  return toggled(listOf(lists, server), listed, false);
}

/** The listed tools stay as they are checked. For the others, the rules of the mode come back as they were `saved`. */
export function switchMode(rules: ToolRules, saved: ToolRules, server: string, listed: string[], to: Mode): ToolRules {
  const isOn = checkerOf(rules, server);
  const wasOn = checkerOf(saved, server);
  const named = [...listed.filter(isOn), ...unlistedIn(saved.allowedMcpTools, server, listed).filter(wasOn)];
  const disabled = [...listed.filter((tool) => !isOn(tool)), ...unlistedIn(saved.disabledMcpTools, server, listed)];
  return {
    ...rules,
    allowedMcpTools: withList(rules.allowedMcpTools, server, to === "only" ? named : undefined),
    disabledMcpTools: withList(
      rules.disabledMcpTools,
      server,
      to === "except" && disabled.length > 0 ? disabled : undefined,
    ),
  };
}

/** In one order, so that undoing a change leaves nothing to send. */
export function sortedRules(rules: ToolRules): ToolRules {
  const sorted = (lists: ToolsByServer): ToolsByServer =>
    Object.fromEntries(
      Object.keys(lists)
        .toSorted()
        .map((server) => [server, lists[server]?.toSorted() ?? []]),
    );
  return {
    externalMcpServers: rules.externalMcpServers.toSorted(),
    disabledMcpTools: sorted(rules.disabledMcpTools),
    allowedMcpTools: sorted(rules.allowedMcpTools),
    pinnedMcpTools: sorted(rules.pinnedMcpTools),
  };
}

/** Applies one's own edits of `saved` to `latest`, so that a rule that someone else has set meanwhile stays. */
export function rebaseRules(saved: ToolRules, edited: ToolRules, latest: ToolRules): ToolRules {
  const rebase = (before: string[] = [], after: string[] = [], now: string[] = []): string[] =>
    toggled(toggled(now, toggled(before, after, false), false), toggled(after, before, false), true);
  const rebaseLists = (field: Exclude<keyof ToolRules, "externalMcpServers">): ToolsByServer => {
    let lists = latest[field];
    for (const server of Object.keys({ ...saved[field], ...edited[field] })) {
      const [before, after, now] = [saved, edited, latest].map((rules) => listOf(rules[field], server));
      if (JSON.stringify(before) === JSON.stringify(after)) continue;
      const list = rebase(before, after, now);
      if (field !== "allowedMcpTools") lists = withList(lists, server, list.length > 0 ? list : undefined);
      // Where the mode was switched, the list does not carry over name by name.
      else lists = withList(lists, server, before && after && now ? list : after);
    }
    return lists;
  };
  return {
    externalMcpServers: rebase(saved.externalMcpServers, edited.externalMcpServers, latest.externalMcpServers),
    disabledMcpTools: rebaseLists("disabledMcpTools"),
    allowedMcpTools: rebaseLists("allowedMcpTools"),
    pinnedMcpTools: rebaseLists("pinnedMcpTools"),
  };
}
