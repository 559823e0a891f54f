name: review-change
description: Reviews a change for faults and for missing tests at the same time, and ends with one verdict.

input:
  change:
    label: Change
    type: text
    required: true
    description: A diff, or the address of a pull request
  concerns:
    label: Concerns
    type: text
    description: What worries you about it

nodes:
  scope:
    agent: engineering-lead
    prompt: |
      Say what this change is meant to do, and where it is most likely to go wrong.
      Do not delegate, and change nothing.

      {{change}}
      {{#if concerns}}

      Its author is worried about this: {{concerns}}
      {{/if}}
    outputs:
      risks: A list of the riskiest parts, one sentence each

  faults:
    agent: code-reviewer
    prompt: |
      Review this change. Start with these risks:
      {{#each risks}}
      - {{this}}
      {{/each}}

      {{change}}
    outputs: &review
      findings: A list with one sentence for each finding, empty if there is none
      blocking: true if a finding must be dealt with before the merge, or else false

  tests:
    agent: test-writer
    prompt: |
      Which behavior of this change would no test notice if it broke? Write no files.

      {{change}}
    outputs: *review

  triage:
    type: human
    human:
      title: The reviewers would block this change
      question: |
        {{#each findings}}
        - {{this}}
        {{/each}}
      actions: [block, accept_the_risk]

  verdict:
    agent: qa-lead
    prompt: |
      Write the review for the change's author: the verdict first, then the findings by weight.
      Do not delegate.

      Findings: {{findings}}
      {{#if decision}}
      The maintainer's decision: {{decision}}. {{feedback}}
      {{/if}}

edges:
  - { from: START, to: scope }
  - { from: scope, to: [faults, tests], parallel: true, merge: { findings: concat, blocking: any } }
  - { from: [faults, tests], to: triage, condition: blocking }
  - { from: [faults, tests], to: verdict, condition: not blocking }
  - { from: triage, to: verdict }
  - { from: verdict, to: END }
