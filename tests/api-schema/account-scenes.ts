// Requests that work, for accounts and organizations. None uses up the owner's key, session or organization.
import { addMember, addOrganization, apiWith, apiWithCookie, cookieOf } from "../support/members.ts";
import { leadsTo } from "../support/oauth.ts";
import { created, startPatchbay } from "../support/patchbay.ts";
import { startSso } from "../support/sso.ts";
import type { Request, Scenes } from "./stage.ts";
import { fresh, type World } from "./world.ts";

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

export function accountScenes(world: World): Scenes {
  const { patchbay, owner, member, app, make, read, withKey, inBrowser } = world;
  const { organizationId } = owner;
  const headers = inBrowser(owner);
  const password = "a long enough password";
  const person = () => ({ name: "Pat", email: `${fresh()}@example.com`, password });
  const victim = once(() => addMember(patchbay));
  const unclaimed = once(() => startPatchbay({ setUp: false }));
  const sso = once(() => startSso(patchbay));
  const invite = () => make("/api/invitations", { email: person().email });
  const resetToken = async () => (await make(`/api/members/${(await victim()).id}/password-reset`)).token;
  const consentRequest = async () => (await leadsTo(app.authorizationUrl())).searchParams.get("request") as string;
  const ofTenant = async (body?: object) => ({ path: { id: (await addOrganization(patchbay)).organizationId }, body });

  async function deviceLogin() {
    world.forgetAttempts();
    return created(await apiWith(patchbay)("POST", "/api/device-logins", { name: "Laptop" }));
  }

  // The owner links no identity, so no request can make single sign-on a requirement and shut their cookie out.
  const withSso = (request: Request) => async () => {
    await (await sso()).configure({ autoJoin: false, domains: [] });
    return request;
  };
  async function linked(): Promise<Request> {
    await withSso({})();
    const { cookie } = await addMember(patchbay);
    return { headers: inBrowser(await (await sso()).signIn(fresh(), { cookie, link: true })) };
  }

  return {
    "POST /api/setup": async () => {
      const { url, setupLink } = await unclaimed();
      const token = new URL(setupLink).searchParams.get("token");
      return { url: `${url}/api/setup`, headers: {}, body: { ...person(), token } };
    },
    "POST /api/signup": () => ({ headers: {}, body: person() }),
    "GET /api/auth/session": { headers },
    "POST /api/auth/sign-in/email": { headers: {}, body: { email: member.email, password: member.password } },
    "POST /api/auth/sign-out": async () => {
      const { email, password } = member;
      const cookie = cookieOf(await apiWith(patchbay)("POST", "/api/auth/sign-in/email", { email, password }));
      return { headers: inBrowser({ cookie }) };
    },
    "PUT /api/me": { headers, body: { name: "Olive" } },
    "PUT /api/me/password": async () => {
      const changer = await addMember(patchbay);
      return { headers: inBrowser(changer), body: { currentPassword: changer.password, newPassword: password } };
    },
    "POST /api/password-reset/describe": async () => ({ body: { token: await resetToken() } }),
    "POST /api/password-reset": async () => ({ headers: {}, body: { token: await resetToken(), password } }),

    "POST /api/keys": { body: { name: "Key", scopes: ["mcp"] } },
    "DELETE /api/keys/{id}": async () => ({
      path: { id: (await make("/api/keys", { name: "Key", scopes: ["mcp"] })).id },
    }),
    "POST /api/device-logins": { body: { name: "Laptop" } },
    "POST /api/device-logins/describe": async () => ({ headers, body: { userCode: (await deviceLogin()).userCode } }),
    "POST /api/device-logins/answer": async () => ({
      headers,
      body: { userCode: (await deviceLogin()).userCode, allow: true },
    }),
    "POST /api/device-logins/collect": async () => {
      const [answered, pending] = [await deviceLogin(), await deviceLogin()];
      const answer = { userCode: answered.userCode, allow: true };
      await apiWithCookie(patchbay, owner.cookie)("POST", "/api/device-logins/answer", answer);
      return [answered, pending].map(({ deviceCode }) => ({ body: { deviceCode } }));
    },
    "GET /api/consent": async () => ({ headers, query: { request: await consentRequest() } }),
    "POST /api/consent": async () => ({ headers, body: { request: await consentRequest(), allow: true } }),
    "DELETE /api/clients/{id}": async () => {
      await app.signIn(owner);
      return { path: { id: (await read("/api/clients"))[0].id } };
    },

    "POST /api/invitations": () => ({ body: { email: person().email } }),
    "DELETE /api/invitations/{id}": async () => ({ path: { id: (await invite()).id } }),
    "POST /api/invitations/describe": async () => ({ body: { token: (await invite()).token } }),
    "POST /api/invitations/accept": async () => ({
      headers: {},
      body: { token: (await invite()).token, name: "Pat", password },
    }),
    "PUT /api/members/{id}": async () => ({ path: { id: (await victim()).id }, body: { role: "admin" } }),
    "POST /api/members/{id}/password-reset": async () => ({ path: { id: (await victim()).id } }),
    "DELETE /api/members/{id}": async () => ({ path: { id: (await addMember(patchbay)).id } }),

    "GET /api/sso": withSso({}),
    "PUT /api/sso": async () => ({ body: (await sso()).settings }),
    "DELETE /api/sso": withSso({}),
    "GET /api/auth/sso/{organizationId}": withSso({ path: { organizationId } }),
    "POST /api/auth/sso/start": withSso({ headers, body: { organizationId } }),
    "GET /api/auth/sso/callback/{organizationId}": { path: { organizationId } },
    "POST /api/auth/sso/lift": withSso({ headers, body: { organizationId } }),
    "GET /api/me/sso": linked,
    "DELETE /api/me/sso": linked,

    "PUT /api/organization": { body: { name: "Renamed" } },
    "DELETE /api/organization": async () => ({
      headers: withKey(await addOrganization(patchbay, { organizationName: "Doomed" })),
      query: { confirm: "Doomed" },
    }),
    "PUT /api/operator/organizations/{id}": once(() => ofTenant({ serverLimit: 5 })),
    "POST /api/operator/organizations/{id}/suspend": () => ofTenant({ reason: "Unpaid" }),
  };
}
