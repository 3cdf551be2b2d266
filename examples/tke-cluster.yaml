# A managed control plane. Add nodes with a tke-node-pool or a tke-instance.
kind: tke-cluster
name: staging
account: sandbox-tke
spec:
  vpc_id: vpc-demo0001
  cluster_cidr: 172.20.0.0/16
  cluster_level: L20
  deletion_protection: false # on by default
