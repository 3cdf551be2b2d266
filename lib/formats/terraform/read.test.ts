import { expect, test } from 'vitest'
import { check, filesOf, gkePool } from '@/test/formats/check'

const like = (pattern) => expect.stringMatching(pattern)

test('works out variables, locals, for_each and dynamic blocks across files', async () => {
  const { specs, said } = await check({
    'variables.tf': `variable "pools" {
      type = map(object({ size = optional(number, 1), spot = optional(bool), taints = optional(list(string), []) }))
    }`,
    'terraform.tfvars': 'pools = { web = { size = "0" }, batch = { spot = false, taints = ["gpu"] } }',
    'main.tf': `locals { labels = { team = "数据 # one" } }
      resource "google_container_node_pool" "this" {
        for_each   = var.pools
        name       = "¢{each.key}-pool"
        cluster    = "demo"
        node_count = each.value.size
        node_config {
          spot            = each.value.spot
          resource_labels = {}
          metadata        = merge(local.labels, { pool = each.key })
          dynamic "taint" {
            for_each = each.value.taints
            iterator = t
            content {
              key    = t.value
              effect = "NO_SCHEDULE"
            }
          }
        }
      }`,
  })
  const shared = (pool) => ({ resourceLabels: {}, metadata: { team: '数据 # one', pool } })
  expect(said).toEqual([])
  expect(specs).toEqual({
    'web-pool': { cluster: 'demo', nodeCount: 0, nodeConfig: shared('web') },
    'batch-pool': {
      cluster: 'demo',
      nodeCount: 1,
      nodeConfig: { ...shared('batch'), spot: false, taint: [{ key: 'gpu', effect: 'NO_SCHEDULE' }] },
    },
  })
})

test("takes variables in Terraform's order of precedence", async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g']
  const from = (first, value) => Object.fromEntries(names.slice(first).map((name) => [name, value]))
  const hcl = (values) =>
    Object.entries(values)
      .map(([name, value]) => `${name} = "${value}"\n`)
      .join('')
  const { specs, said } = await check(
    {
      'main.tf': gkePool(`node_config { tags = [${names.map((name) => `var.${name}`)}] }`),
      'variables.tf': names.map((name) => `variable "${name}" { default = "default" }\n`).join(''),
      'z.auto.tfvars': hcl(from(4, 'auto-z')),
      'a.auto.tfvars.json': JSON.stringify(from(3, 'auto-a')),
      'terraform.tfvars.json': JSON.stringify(from(2, 'json')),
      'terraform.tfvars': hcl(from(1, 'plain')),
      'prod.tfvars': hcl(from(0, 'not-chosen')),
      'other/terraform.tfvars': hcl(from(0, 'elsewhere')),
    },
    { folder: true, varFiles: filesOf({ 'x.tfvars': hcl(from(5, 'chosen')) }), variables: { g: 'given' } },
  )
  expect(said).toEqual([])
  expect(specs.main.nodeConfig.tags).toEqual(['default', 'plain', 'json', 'auto-a', 'auto-z', 'chosen', 'given'])
})

test('says when a file of variables is not used, or misspells a name', async () => {
  const main = `variable "node_count" { default = 1 }\n${gkePool('node_count = var.node_count')}`
  const { said } = await check(
    { 'main.tf': main, 'prod.tfvars': '', 'terraform.tfvars': 'node_cuont = 5' },
    { folder: true },
  )
  expect(said).toEqual([
    like(/^error terraform.tfvars:1 .*Did you mean "node_count"/),
    like(/^warning prod.tfvars:1 .*when chosen/),
  ])
})

test('follows local modules, with their counts and outputs', async () => {
  const { drafts, said } = await check({
    'env/main.tf': `module "names" { source = "../modules/names" }
      module "pool" {
        source = "../modules/pool/"
        count  = 2
        name   = "¢{module.names.prefix}-¢{count.index}"
        size   = null
      }
      module "network" { source = "terraform-google-modules/network/google" }`,
    'modules/names/main.tf': 'output "prefix" { value = upper("x") == "X" ? "web" : "no" }',
    'modules/pool/main.tf': `variable "name" {}
      variable "size" {
        default  = 3
        nullable = false
      }
      ${gkePool('node_count = var.size').replace('"main"\n', 'var.name\n')}`,
  })
  expect(said).toEqual([])
  expect(drafts).toMatchObject(
    [0, 1].map((index) => ({
      name: `web-${index}`,
      label: `module.pool[${index}].google_container_node_pool.main`,
      spec: { nodeCount: 3 },
    })),
  )
})

test('asks for what cannot be known, at its line, and puts no default in its place', async () => {
  const { said, checked, problems } = await check({
    'main.tf': `resource "google_container_node_pool" "main" {
      name       = "main"
      cluster    = google_container_cluster.absent.id
      node_count = var.size
      node_config {
        machine_type = "e2-¢{data.google_thing.x.size}"
        metadata = {
          known = "yes"
          motd  = file("¢{path.module}/motd")
        }
        disk_type = "<disk type>"
      }
    }
    variable "size" {}`,
  })
  expect(said).toEqual([
    like(/^question main.tf:3 cluster: .*google_container_cluster.absent.id/),
    like(/^question main.tf:4 nodeCount: The variable "size" has no value/),
    like(/^question main.tf:6 nodeConfig.machineType: .*data.google_thing.x.size/),
    like(/^question main.tf:9 nodeConfig.metadata.motd: This reads .\/motd/),
    like(/^question main.tf:11 nodeConfig.diskType: <disk type> is a placeholder/),
  ])
  expect(problems[1].variable).toBe('size')
  expect(checked[0].spec).not.toHaveProperty('nodeCount')
  expect(checked[0].spec.nodeConfig).not.toHaveProperty('machineType')
  expect(checked[0].spec.nodeConfig.metadata).toEqual({ known: 'yes' })
  expect(checked[0].nodes).toEqual([])
})

test('a placeholder inside a value is a question where the field refuses it, and text elsewhere', async () => {
  const text = gkePool('node_config { metadata = { motd = "a <b> c" } }').replace('"demo"', '"<prefix>-demo"')
  expect((await check({ 'main.tf': text })).said).toEqual([like(/^question main.tf:3 cluster: .*placeholder/)])
})

test('try, can and lookup do not turn an unknown value into their fallback', async () => {
  const { said } = await check({
    'main.tf': gkePool(`node_count = try(var.a.size, 1)
      version = can(var.a.version) ? "1.33" : null
      max_pods_per_node = lookup(var.a, "pods", 8)
      node_locations = coalescelist(var.a, ["us-central1-a"])`),
  })
  expect(said).toEqual(Array(4).fill(like(/^question .*"a" has no value/)))
})

test('takes answers, by variable or by field', async () => {
  const main = gkePool('node_count = var.size\nnode_locations = data.x.y.zones\nversion = data.x.y.version')
  const answers = [
    { resource: 'main', path: 'nodeLocations', value: 'us-central1-a,us-central1-b' },
    { path: 'version', value: null },
  ]
  const { specs, said } = await check({ 'main.tf': main }, { variables: { size: '2' }, answers })
  expect(said).toEqual([])
  expect(specs.main).toEqual({ cluster: 'demo', nodeCount: 2, nodeLocations: ['us-central1-a', 'us-central1-b'] })
  const astray = await check({ 'main.tf': gkePool() }, { answers: [{ path: 'nodeCuont', value: 1 }] })
  expect(astray.said).toEqual([like(/^error .*"nodeCuont" fits no resource/)])
})

test('a rule across fields waits for the answer, while a rule of one field does not', async () => {
  const { said } = await check({
    'main.tf': gkePool(
      'autoscaling {\n min_node_count = 1\n max_node_count = var.most\n}\nnode_config { disk_size_gb = 1 }',
    ),
  })
  expect(said).toEqual([
    like(/^question main.tf:6 autoscaling.maxNodeCount/),
    like(/^error main.tf:8 nodeConfig.diskSizeGb/),
  ])
})

test('knows the arguments that another resource sets, but not what the cloud fills in', async () => {
  const { specs, said } = await check({
    'main.tf': `resource "other_thing" "a" {
      count = 1
      name  = "demo"
      odd   = 1 + "x"
    }
    ${gkePool('location = other_thing.a[0].id\nversion = other_thing.a[0].odd').replace('"demo"', 'one(other_thing.a[*].name)')}`,
  })
  expect(specs.main.cluster).toBe('demo')
  expect(said).toEqual([like(/^question .* location: .*other_thing.a\[0\].id/), like(/^question .* version/)])
})

test('an unknown count is a question, and a count of none is said', async () => {
  const { drafts, said } = await check({ 'main.tf': gkePool('for_each = var.pools', 'a') + gkePool('count = 0', 'b') })
  expect(drafts).toHaveLength(1)
  expect(said).toEqual([
    like(/^warning main.tf:6 .*\.b makes nothing/),
    like(/^question main.tf:4 : How many .*"pools"/),
  ])
})

test('an unrelated block cannot fail the import', async () => {
  const { specs, said } = await check({
    'main.tf': `locals {
      loop   = local.loop
      broken = [][3]
    }
    variable "wrong" {
      type    = number
      default = "many"
    }
${'resource "aws_instance" "x" {\n size = 1 2\n}'}
    ${gkePool('node_count = true ? 2 : local.broken')}`,
  })
  expect(said).toEqual([like(/^warning main.tf:10 : This is not valid Terraform/)])
  expect(specs.main.nodeCount).toBe(2)
})

test('names a fault in what it does need, where the fault is', async () => {
  const { said } = await check({
    'locals.tf': 'locals {\n  loop = local.loop\n  size = { a = 1 }["b"]\n}',
    'main.tf': gkePool('node_count = local.size\nversion = local.loop\nlocation = us-central1'),
  })
  expect(said).toEqual([
    like(/^error locals.tf:3 nodeCount: There is no key "b"/),
    like(/^error locals.tf:2 version: local.loop depends on itself/),
    like(/^error main.tf:6 location: .*Put text in quotes/),
  ])
})

test.each([
  [
    'a missing brace',
    `${gkePool('node_config {')}\n${gkePool('', 'next')}`,
    /^error main.tf:\d+ : This is not valid Terraform/,
  ],
  ['a missing quote', gkePool('version = "1.33\nlocation = "us-central1'), /^error main.tf:4 : .*no closing quote/],
  ['a repeated argument', gkePool('node_count = 1\nnode_count = 2'), /^error main.tf:5 : .*also set on line 4/],
  ['a stray sign', gkePool('node_count = 1\nversion = = "x"'), /^error main.tf:5 : This is not valid Terraform/],
])('refuses %s', async (_, text, message) => {
  const { said, drafts } = await check({ 'main.tf': text })
  expect(said).toEqual([like(message)])
  expect(drafts).toEqual([])
})

test('accounts for every argument', async () => {
  const { said, drafts } = await check({
    'main.tf': gkePool(`node_config {
        machine_typ = "n2-standard-4"
        diskSizeGb  = 50
        ephemeral_storage_config { type = var.unknown }
      }
      depends_on = [google_project_service.x]
      lifecycle {
        prevent_destroy = true
        ignore_changes  = [node_count, node_config[0].labels["a"], "node_config.0.taint", something_else,
          "node_config[0].metadata[\\"a.b/c\\"]", node_config[0].resource_labels]
      }`),
  })
  expect(said).toEqual([
    like(/^warning main.tf:9 : "depends_on"/),
    like(/^error main.tf:5 nodeConfig.machine_typ: .*Did you mean "machine_type"/),
    like(/^error main.tf:6 nodeConfig.diskSizeGb: .*Did you mean "disk_size_gb"/),
    like(/^question main.tf:7 nodeConfig.ephemeral_storage_config: /),
  ])
  expect(drafts[0].ignoreChanges).toEqual([
    'nodeCount',
    'nodeConfig.labels.a',
    'nodeConfig.taint',
    'nodeConfig.metadata.a.b/c',
    'nodeConfig.resourceLabels',
  ])
})

test('asks about a conditional whose list Terraform may turn into a set, where that would change it', async () => {
  const tags = (list) => check({ 'main.tf': gkePool(`node_config { tags = true ? ${list} : toset(["x"]) }`) })
  expect((await tags('["b", "a", "a"]')).said).toEqual([like(/^question .*between a list and a set/)])
  expect((await tags('["a", "b"]')).said).toEqual([])
})

test('says what it found when there is nothing to import', async () => {
  const { said } = await check({
    'main.tf':
      'resource "aws_instance" "a" {}\nresource "google_compute_network" "b" {}\nmodule "gke" { source = "x/y/google" }',
  })
  expect(said).toEqual([
    like(/^warning main.tf:3 .*fetches nothing/),
    like(/^error .*Found a resource of type aws_instance, .* the module "gke"/),
  ])
})

test('asks for a name that Terraform would make up, or that is given twice', async () => {
  const { problems } = await check({
    'main.tf': `${gkePool().replace('name = "main"', 'name_prefix = "web-"')}
      resource "alicloud_cs_kubernetes_node_pool" "a" {
        name           = "old"
        node_pool_name = "new"
        cluster_id     = "c1"
        instance_types = ["ecs.g7.large"]
      }`,
  })
  expect(problems).toMatchObject([
    { severity: 'question', path: '$name', options: ['web'] },
    { severity: 'question', path: '$name', options: ['new', 'old'] },
  ])
})

test('knows a call of the libvirt module by its inputs, and masks its secret', async () => {
  const { drafts, checked, said } = await check({
    'main.tf': `module "vpc" {
      source = "./vpc"
      name   = "main"
      domain = "example.test"
    }
    module "db" {
      source        = "git::https://example.test/modules.git//vm"
      name          = "db"
      number        = 2
      memory        = "4096"
      password_hash = "¢1¢abcdefgh¢0123456789abcdefghijkl"
      networks      = ["default"]
    }`,
  })
  expect(drafts).toMatchObject([{ kind: 'libvirt-instances', spec: { memory: 4096, networks: [{ name: 'default' }] } }])
  expect(checked[0].nodes.map(({ name }) => name)).toEqual(['db-1', 'db-2'])
  expect(JSON.stringify([checked, said])).not.toContain('abcdefgh')
  expect(said).toContainEqual(like(/^question main.tf:6 image/))
})

test('reads the syntax of 0.11, override files and JSON', async () => {
  const { specs, said } = await check({
    'override.tf': 'resource "google_container_node_pool" "main" { node_count = "4" }',
    'main.tf': `variable "team" { type = "map"\n default = { a = "x" } }
      ${gkePool('node_count = 1\nnode_config {\n labels {\n team = "¢{var.team["a"]}"\n }\n preemptible = "true"\n}')}`,
    'more.tf.json': JSON.stringify({
      variable: { zones: { type: 'list(string)', default: ['us-central1-a'] } },
      resource: {
        google_container_node_pool: {
          json: {
            '//': 'a comment',
            name: 'json-¢{lower("A")}',
            cluster: 'demo',
            node_locations: '¢{var.zones}',
            node_config: [
              { dynamic: { taint: { for_each: ['k'], content: { key: '¢{taint.value}', effect: 'NO_EXECUTE' } } } },
            ],
          },
        },
      },
    }),
  })
  expect(said).toEqual([])
  expect(specs).toEqual({
    main: { cluster: 'demo', nodeCount: 4, nodeConfig: { labels: { team: 'x' }, preemptible: true } },
    'json-a': {
      cluster: 'demo',
      nodeLocations: ['us-central1-a'],
      nodeConfig: { taint: [{ key: 'k', effect: 'NO_EXECUTE' }] },
    },
  })
})

test("keeps what Terraform's defaults protect from a delete on TKE", async () => {
  const { specs } = await check({
    'main.tf': `resource "tencentcloud_kubernetes_node_pool" "a" {
      name = "a"
      auto_scaling_config {
        security_group_ids = ["sg-12345678"]
        data_disk { disk_size = 50 }
      }
    }`,
  })
  expect(specs.a).toEqual({
    delete_keep_instance: true,
    auto_scaling_config: {
      orderly_security_group_ids: ['sg-12345678'],
      data_disk: [{ disk_size: 50, delete_with_instance: false }],
    },
  })
})

test('keeps a GKE pool from deletion where Terraform would', async () => {
  const { specs, said } = await check({ 'main.tf': gkePool('deletion_policy = "ABANDON"') })
  expect([specs.main.deletionPolicy, said]).toEqual(['Orphan', []])
})

test('does not take an empty list of authorised networks for no restriction', async () => {
  const files = {
    'main.tf': `resource "google_container_cluster" "a" {
      name     = "a"
      location = "us-central1"
      master_authorized_networks_config {}
    }`,
  }
  expect(await check(files)).toMatchObject({
    said: [],
    specs: { a: { masterAuthorizedNetworksConfig: { enabled: true } } },
  })
})
