# A basic master with a public endpoint. Add nodes with a yandex-node-group.
kind: yandex-cluster
name: staging
account: sandbox-yandex
spec:
  network_id: enpnetwork0000000001
  service_account_id: ajeaccount0resources
  node_service_account_id: ajeaccount00000nodes
  release_channel: REGULAR
  cluster_ipv4_range: 10.200.0.0/16
  service_ipv4_range: 10.201.0.0/16
  master:
    version: "1.33"
    public_ip: true
    master_location:
      - zone: ru-central1-a
    maintenance_policy:
      maintenance_window:
        - { day: sunday, start_time: "02:00", duration: 4h }
