import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import Provider from 'oidc-provider'

export const CLIENT = { client_id: 'nodeyard', client_secret: 'a secret of the test' }

/** A real OpenID provider on loopback. Whoever `signedIn` names is taken to have signed in and consented. */
export async function startIdentityProvider() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const state = { signedIn: { sub: '' } as { sub: string; [claim: string]: unknown } }

  function admit(relyingParty: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${relyingParty}/api/auth/callback/oidc`] }],
      claims: { email: ['email', 'email_verified'], profile: ['groups'] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      cookies: { keys: ['a cookie key of the test'] },
      jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
      ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
      findAccount: (_context, accountId) => ({ accountId, claims: () => state.signedIn }),
    })
    const answer = provider.callback()
    server.on('request', async (request, response) => {
      if (!request.url?.startsWith('/interaction/')) return answer(request, response)
      const accountId = state.signedIn.sub
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id })
      grant.addOIDCScope('openid email profile')
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      })
    })
  }

  function stop() {
    server.close()
    server.closeAllConnections()
  }

  return { issuer, state, admit, stop }
}
