# Three nodes for batch jobs, spread over the cluster's vSwitches.
kind: ack-node-pool
name: batch
account: sandbox-ack
spec:
  cluster_id: demo
  instance_types: [ecs.g7.xlarge, ecs.g6.xlarge]
  desired_size: 3
  system_disk_size: 80
  key_name: operations
  labels:
    - { key: workload, value: batch }
  taints:
    - { key: workload, value: batch, effect: NoSchedule }
