name: write-requirements
description: Researches a request, and revises its requirements until you approve them.

input:
  request:
    label: Request
    type: text
    required: true
    description: What someone has asked for, in their words
  audience:
    label: Audience
    default: the engineering team
    description: Who will read the requirements

nodes:
  research:
    agent: researcher
    prompt: |
      Find out what is already known about this request: earlier discussions, workarounds and constraints.

      {{request}}

  draft:
    agent: product-manager
    resume_on_retry: true
    prompt: |
      {{#if retry_context}}
      {{retry_context}}
      {{else}}
      Write requirements that can be tested, for {{audience}}. Answer with the document alone.

      The request: {{request}}

      What is known: {{nodes.research.output}}
      {{/if}}

  approval:
    type: human
    human:
      title: Are these requirements right?
      question: "{{nodes.draft.output}}"
      actions: [approve, request_changes]

edges:
  - { from: START, to: research }
  - { from: research, to: draft }
  - { from: draft, to: approval }
  - { from: approval, to: END, condition: decision == 'approve' }
  - from: approval
    to: draft
    condition: decision == 'request_changes'
    max_retries: 3
    retry_context: |
      Revise the requirements, and answer with the whole document.
      The feedback: {{default feedback "None was given, so make them shorter and more precise."}}
