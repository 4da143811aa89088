format: 1
name: starter

defaults:
  environment: numpy
  limits:
    cpuSeconds: 20

tasks:
  - id: cached-attention
  - id: ctc-loss
