// A real OpenID provider on loopback, with a one-field login page. It prints its issuer when ready.
// Usage: node club_provider.js CLIENT_SECRET REDIRECT_URI

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const [secret, redirectUri] = process.argv.slice(2);
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients: [{ client_id: "poker", client_secret: secret, redirect_uris: [redirectUri] }],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["test only"] },
  pkce: { required: () => true },
  claims: { openid: ["sub"], profile: ["preferred_username"] },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: sub }) }),
});
const protocol = provider.callback();

server.on("request", async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, issuer);
  if (!pathname.startsWith("/interaction/")) return protocol(request, response);
  const accountId = searchParams.get("username");
  if (accountId === null) {
    response.setHeader("Content-Type", "text/html");
    return response.end("<form><label>Username <input name=username></label><button>Log in</button>");
  }
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: "poker" });
  grant.addOIDCScope("openid profile");
  const consent = { grantId: await grant.save() };
  return provider.interactionFinished(request, response, { login: { accountId }, consent });
});
console.log(`issuer ${issuer}`);
