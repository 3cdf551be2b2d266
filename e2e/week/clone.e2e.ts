import { expect, test } from '../fixtures'
import {
  applyPlan,
  button,
  chooseAction,
  expectAccessible,
  field,
  findArgument,
  readTable,
  reviewPlan,
  visit,
} from '../pages'

test('a clone outlives a forgotten variable and a stock-out, with nothing retyped', async ({
  page,
  server,
  sandbox,
}) => {
  const [original] = (await server.api('GET', '/pools?account=sandbox-yandex&name=storefront')).body.items
  await visit(page, `/pools/${original.id}`)
  await chooseAction(page, 'Clone this pool')
  await field(page, 'Name').fill('second-front')
  await field(page, 'Node names').fill('front-{short_{instance.zone_id}}-{instance.index}')
  await findArgument(page, 'variables')
  await button(page, 'Remove Variables 3').click()
  await button(page, 'Review plan').click()
  await expect(field(page, 'Node names')).toHaveAccessibleDescription(/There is no variable short_ru-central1-d/)
  await expectAccessible(page)
  await findArgument(page, 'variables')
  await button(page, 'Add to Variables').click()
  await field(page, 'Variables 3 key').fill('short_ru-central1-d')
  await field(page, 'Variables 3 value').fill('rc1d')
  await reviewPlan(page)
  await expect(page.getByRole('region', { name: 'Arguments' })).toContainText('16 GiB')

  await sandbox.admin('POST', '/controls/yandex/setStockOut', { zones: ['ru-central1-d'] })
  try {
    await applyPlan(page, { ending: 'failed' })
    await expect(page.getByRole('main').getByRole('alert')).toContainText('ru-central1-d')
    await expectAccessible(page)
  } finally {
    await sandbox.admin('POST', '/controls/yandex/setStockOut', { zones: [] })
  }
  await button(page, 'Retry').click()
  await expect(page.getByRole('status').filter({ hasText: 'succeeded' })).toBeVisible()
  await expect
    .poll(async () => (await readTable(page, 'Nodes')).map((node) => node.Health))
    .toEqual(Array(6).fill('healthy'))
  expect((await readTable(page, 'Nodes')).filter(({ Name }) => Name.startsWith('front-rc1d-'))).toHaveLength(2)
})
