import { mkdir, readFile } from 'node:fs/promises'
import path from 'node:path'
import { run } from './guests'

/** Makes a certificate authority in a folder, with a server certificate for 127.0.0.1 and a client one. */
export async function makeCertificates(folder: string) {
  await mkdir(folder, { recursive: true })
  const issue = (name: string, extensions: string[]) =>
    run(
      'openssl',
      [
        ...'req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' '),
        ...['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.crt`],
        ...(name === 'ca' ? [] : ['-CA', 'ca.crt', '-CAkey', 'ca.key']),
        ...extensions.flatMap((extension) => ['-addext', extension]),
      ],
      { cwd: folder },
    )
  await issue('ca', ['basicConstraints=critical,CA:TRUE', 'keyUsage=keyCertSign'])
  await issue('server', ['basicConstraints=CA:FALSE', 'subjectAltName=IP:127.0.0.1'])
  await issue('client', ['basicConstraints=CA:FALSE'])
  const read = (name: string) => readFile(path.join(folder, name), 'utf8')
  return {
    ca_certificate: await read('ca.crt'),
    client_certificate: await read('client.crt'),
    client_key: await read('client.key'),
  }
}

export async function makeSshKey(file: string) {
  await run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'test', '-f', file])
  return { file, privateKey: await readFile(file, 'utf8'), publicKey: (await readFile(`${file}.pub`, 'utf8')).trim() }
}
