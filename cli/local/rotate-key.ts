import { database } from '@/db/client'
import { count } from '@/lib/core/words'
import { SERVER, writeAudit } from '@/lib/store/audit'
import { currentKey } from '@/lib/store/keys'
import { resealSecrets } from '@/lib/store/reseal'
import { withInstallation } from './installation'
import { newKey, readKeyFile, writeKeyFile } from './key-file'

export const rotateKey = ({ dataDir }: { dataDir: string }): Promise<void> =>
  withInstallation(dataDir, async () => {
    const file = process.env.NODEYARD_KEY_FILE
    if (file) writeKeyFile(file, `${newKey()}\n${readKeyFile(file)}`)
    else if (!process.env.NODEYARD_OLD_SECRET_KEY) {
      throw new Error(
        'Your key is in NODEYARD_SECRET_KEY, which this command cannot change. Move it to NODEYARD_OLD_SECRET_KEY, ' +
          'put a new one in its place, restart every replica with both, and then run this again with both.',
      )
    }
    const { resealed, unreadable } = await resealSecrets()
    await writeAudit(database(), SERVER, {
      action: 'key.rotate',
      detail: { keyId: currentKey().id, resealed, unreadable },
    })
    console.log(`Sealed ${count(resealed, 'secret')} anew.`)
    if (unreadable > 0) throw new Error(`${count(unreadable, 'secret')} could not be opened with any key at hand.`)
    console.log(
      file
        ? `The new key is the first line of ${file}. Back that file up again.`
        : 'The old key is now needed only for older backups.',
    )
  })
