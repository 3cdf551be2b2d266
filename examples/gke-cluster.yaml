kind: gke-cluster
name: staging
account: sandbox-gke
spec:
  location: europe-west1 # a region; europe-west1-b would make a zonal cluster
  releaseChannel:
    channel: REGULAR
  initialNodeCount: 1 # per zone, in default-pool
  nodeConfig:
    machineType: e2-standard-2
    serviceAccount: gke-nodes@demo-project.iam.gserviceaccount.com
  workloadIdentityConfig:
    workloadPool: demo-project.svc.id.goog
  resourceLabels:
    env: staging
