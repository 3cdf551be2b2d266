# One node in each of three zones, each on its zone's reserved instance pool.
kind: yandex-node-group
name: reserved
account: sandbox-yandex
spec:
  cluster_id: demo # a name or an id
  scale_policy:
    fixed_scale: { size: 3 } # the total over all zones
  allocation_policy:
    location:
      - zone: ru-central1-a
      - zone: ru-central1-b
      - zone: ru-central1-d
  variables:
    pool_ru-central1-a: fv4reserved00000000a
    pool_ru-central1-b: fv4reserved00000000b
    pool_ru-central1-d: fv4reserved00000000d
  instance_template:
    name: reserved-{instance.zone_id}-{instance.index_in_zone}
    reserved_instance_pool_id: "{pool_{instance.zone_id}}"
    platform_id: standard-v4a
    resources: { cores: 4, memory: 8 }
    boot_disk: { type: network-ssd, size: 64 }
    network_interface:
      - subnet_ids: [e9bsubnet0000000000a, e9bsubnet0000000000b, e9bsubnet0000000000d]
        security_group_ids: [enpsecurity0000nodes]
