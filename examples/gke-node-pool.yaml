kind: gke-node-pool
name: batch
account: sandbox-gke
spec:
  cluster: demo
  nodeCount: 1 # per zone: demo has three, so this makes three nodes
  nodeConfig:
    machineType: e2-medium
    spot: true
    serviceAccount: gke-nodes@demo-project.iam.gserviceaccount.com
    oauthScopes:
      - https://www.googleapis.com/auth/cloud-platform
    labels:
      workload: batch
    taint:
      - { key: workload, value: batch, effect: NO_SCHEDULE }
  upgradeSettings:
    maxSurge: 2
    maxUnavailable: 0
