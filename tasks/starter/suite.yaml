format: 1
name: starter

defaults:
  environment: numpy
  limits:
    cpuSeconds: 20

tasks:
  - id: adamw
  - id: advantage-estimation
  - id: beam-search
  - id: best-split
  - id: byte-pair-encoding
  - id: cached-attention
  - id: conv-backward
  - id: ctc-loss
  - id: gmm-em-step
  - id: isotonic-regression
  - id: kalman-smoother
  - id: masked-group-norm
  - id: nucleus-sampling
  - id: ranking-metrics
  - id: soft-nms
  - id: viterbi
