name: review-refund
description: Looks up an order, asks you, and refunds it if you agree.

input:
  order:
    label: Order number
    type: number
    default: 1045

nodes:
  look_up:
    agent: refund-assistant
    prompt: Look up order {{order}}.

  review:
    type: human
    human:
      title: Should this order be refunded?
      question: "{{nodes.look_up.output}}"
      actions: [refund, decline]

  refund:
    agent: refund-assistant
    prompt: Refund order {{order}}.

edges:
  - { from: START, to: look_up }
  - { from: look_up, to: review }
  - { from: review, to: refund, condition: decision == 'refund' }
  - { from: review, to: END, condition: decision == 'decline' }
  - { from: refund, to: END }
