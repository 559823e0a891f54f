import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { type ApprovalFacts, decide, type Facts } from "./decide.ts";

const permitted: Facts = {
  ...{ shared: true, serverEnabled: true, selectedByAgent: true, withheld: false, held: false },
  ...{ toolEnabled: true, namedByAgent: true, enabledForAgent: true, withinRun: true, fitsPlanMode: true },
};
const manual: ApprovalFacts = {
  ...{ changesAgents: false, publishes: false, isWorkOfRun: false, alwaysAllowed: false, confirmedReadOnly: false },
  ...{ toolRule: undefined, serverRule: "manual" },
};

const RESTRICTIONS: [Partial<Facts>, string][] = [
  [{ shared: false }, "not_shared"],
  [{ serverEnabled: false }, "server_disabled"],
  [{ selectedByAgent: false }, "not_selected"],
  [{ withheld: true }, "withheld"],
  [{ held: true }, "held"],
  [{ toolEnabled: false }, "tool_disabled"],
  [{ namedByAgent: false }, "not_named_by_agent"],
  [{ enabledForAgent: false }, "disabled_for_agent"],
  [{ withinRun: false }, "outside_run"],
  [{ fitsPlanMode: false }, "plan_mode"],
];

test("the first restriction decides, whatever the rules of approval say", () => {
  const approval = fc.record({
    changesAgents: fc.boolean(),
    alwaysAllowed: fc.boolean(),
    confirmedReadOnly: fc.boolean(),
    toolRule: fc.constantFrom(undefined, "auto", "manual"),
    serverRule: fc.constantFrom("auto", "manual", "writes"),
  });
  const property = fc.property(fc.subarray(RESTRICTIONS, { minLength: 1 }), approval, (some, approval) => {
    const facts = Object.assign({ ...permitted, approval }, ...some.map(([restriction]) => restriction));
    expect(decide(facts)).toEqual({ verdict: "deny", reason: some[0][1] });
  });
  fc.assert(property, seeded(1000));
});

test("what is no tool needs no approval", () => {
  expect(decide(permitted)).toEqual({ verdict: "allow", reason: "permitted" });
});

test.each<[Partial<ApprovalFacts>, string, string]>([
  [{}, "ask", "server_manual"],
  [{ confirmedReadOnly: true }, "ask", "server_manual"],
  [{ serverRule: "auto" }, "allow", "permitted"],
  [{ serverRule: "writes" }, "ask", "not_read_only"],
  [{ serverRule: "writes", confirmedReadOnly: true }, "allow", "read_only"],
  [{ toolRule: "auto" }, "allow", "tool_auto"],
  [{ toolRule: "manual", serverRule: "auto" }, "ask", "tool_manual"],
  [{ toolRule: "manual", alwaysAllowed: true }, "allow", "always_allowed"],
  [{ changesAgents: true, alwaysAllowed: true, toolRule: "auto", serverRule: "auto" }, "ask", "changes_agents"],
])("%j gives %s, %s", (change, verdict, reason) => {
  expect(decide({ ...permitted, approval: { ...manual, ...change } })).toEqual({ verdict, reason });
});
