import reviewChange from "./examples/review-change.yaml?raw";
import writeRequirements from "./examples/write-requirements.yaml?raw";

export const examples = [
  {
    name: "review-change",
    title: "Review a change",
    summary: "A lead, two reviewers in parallel, and your decision if they would block it.",
    yaml: reviewChange,
  },
  {
    name: "write-requirements",
    title: "Write requirements",
    summary: "Research, a draft, and up to three revisions until you approve.",
    yaml: writeRequirements,
  },
];

export const BLANK = `name: my-workflow

input:
  question: { type: text, required: true }

nodes:
  answer:
    agent: researcher
    prompt: "{{question}}"

edges:
  - { from: START, to: answer }
  - { from: answer, to: END }
`;
