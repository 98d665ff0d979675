import {
  arg,
  chain,
  functions,
  model,
  named,
  passive,
  record,
  run,
  runCallbacks,
  VALUE,
  write,
  writes,
  type Members,
} from "../flow/kit.ts";
import { DATA, unknown, type Native } from "../flow/model.ts";
import { stateOf } from "../flow/state.ts";
import { FETCH, UNPROMPTED } from "./http.ts";
import type { Library } from "./library.ts";

const sends = writes("request");
const data = passive(model(() => DATA));

/** A write in the middle of a chain of calls. */
const step = model((call) => (write(call, "request"), VALUE));
const mayWrite = (detail: string): Native =>
  model((call) => (call.from.open({ kind: "dynamic-method", detail }, call.site), VALUE));

const supabase = record(
  {
    ...named("from schema", chain(named("insert update upsert delete", step))),
    rpc: mayWrite("a database function, which may read or write"),
    functions: sends,
    auth: record({ ...named("getUser getSession getClaims", data), onAuthStateChange: UNPROMPTED }, sends),
    storage: chain(
      named(
        "upload update remove move copy uploadToSignedUrl createBucket updateBucket deleteBucket emptyBucket",
        step,
      ),
    ),
    ...named(
      "channel removeChannel",
      chain({ ...named("send track", writes("socket")) }, (call) => UNPROMPTED.call!(call)),
    ),
  },
  unknown("package", "a member of a Supabase client"),
);

const pocketbase = record(
  {
    collection: model(() =>
      record(
        {
          ...named("getList getFullList getFirstListItem getOne listAuthMethods unsubscribe", data),
          subscribe: UNPROMPTED,
          authRefresh: writes("recovery"),
        },
        sends,
      ),
    ),
    createBatch: model(() => record({ collection: VALUE, send: sends })),
    send: FETCH,
    authStore: record({ onChange: UNPROMPTED, ...named("save clear", writes("storage")) }, VALUE),
    realtime: record({ subscribe: UNPROMPTED }, VALUE),
    ...named("filter files logs health buildURL autoCancellation cancelRequest cancelAllRequests", VALUE),
  },
  unknown("package", "a member of a PocketBase client"),
);

/** A part of Better Auth's client. The members that are listed are its hooks, its GET endpoints and its checks. */
const authPart = (reads: string): Native => ({ ...sends, ...record(named(reads, data), sends) });

const betterAuth = record(
  {
    ...named(
      "useSession getSession listSessions listAccounts accountInfo getLastUsedLoginMethod isLastUsedLoginMethod useActiveOrganization useListOrganizations useActiveMember useActiveMemberRole useListPasskeys",
      data,
    ),
    organization: authPart(
      "list listMembers listInvitations listUserInvitations listRoles listTeams listUserTeams listTeamMembers getRole getInvitation getFullOrganization getActiveMember getActiveMemberRole checkRolePermission hasPermission checkSlug",
    ),
    admin: authPart("listUsers getUser checkRolePermission hasPermission"),
    apiKey: authPart("get list"),
    passkey: authPart("listUserPasskeys"),
    subscription: authPart("list"),
    multiSession: authPart("listDeviceSessions"),
  },
  sends,
);

/** The hooks of the AI SDK, which post to the app's own route. */
const useChat = model((hook) => {
  const state = stateOf(hook.m, hook.site);
  hook.result.pinnedBy = [state.value];
  const send = model((call) => {
    write(call, "request");
    state.set(call);
    runCallbacks({ ...hook, from: call.from }, DATA);
  });
  const sets = model((call) => (state.set(call), void run(call, functions(arg(call, 0)))));
  return record(
    {
      ...named(
        "sendMessage append regenerate reload handleSubmit complete submit addToolResult addToolOutput addToolApprovalResponse",
        send,
      ),
      ...named("setMessages setInput setData setCompletion handleInputChange stop resumeStream clearError", sets),
    },
    state.value.add(DATA),
  );
});

const useAction = model((hook) => {
  const execute = model((call) => {
    run(call, arg(hook, 0), call.args);
    run(call, functions(call.m.get(arg(hook, 1), undefined)));
  });
  return record({ ...named("execute executeAsync", execute), reset: VALUE });
});

/** Identity providers and their clients. Asking for a token may refresh it, which is recovery. */
const IDENTITY: Members = {
  ...named(
    "getToken getAccessTokenSilently getIdTokenClaims updateToken acquireTokenSilent fetchAuthSession signinSilent",
    model((call) => write(call, "recovery")),
  ),
  ...named(
    "default useAuth0 useAuth useUser useClerk Auth0Client PublicClientApplication UserManager",
    model(() => record(IDENTITY, unknown("package", "a member of an identity provider's client"))),
  ),
  ...named("getUser getActiveAccount getAllAccounts isTokenExpired", data),
};

/** Hosted back ends and their clients. */
export const SERVICES: Library[] = [
  {
    packages: "next-auth/react",
    exports: {
      ...named("signIn signOut", sends),
      useSession: model(() => record({ update: sends })),
      ...named("SessionProvider getSession getProviders getCsrfToken", data),
    },
  },
  {
    packages: "better-auth/react better-auth/client",
    exports: { createAuthClient: model(() => betterAuth) },
    other: VALUE,
  },
  {
    packages: "@supabase/*",
    exports: named(
      "createClient createBrowserClient createServerClient createClientComponentClient useSupabaseClient",
      model(() => supabase),
    ),
  },
  {
    packages: "firebase/firestore firebase/database firebase/storage",
    exports: {
      ...named(
        "addDoc setDoc updateDoc deleteDoc runTransaction set update push remove uploadBytes uploadBytesResumable uploadString deleteObject updateMetadata",
        step,
      ),
      writeBatch: chain({ commit: step }),
      ...named("onSnapshot onValue onChildAdded", UNPROMPTED),
      ...named(
        "getFirestore getDatabase getStorage collection collectionGroup doc ref child query where orderBy limit startAfter get getDoc getDocs getDownloadURL serverTimestamp Timestamp arrayUnion arrayRemove increment",
        VALUE,
      ),
    },
  },
  {
    packages: "firebase/auth",
    exports: { ...named("getAuth GoogleAuthProvider GithubAuthProvider", VALUE), onAuthStateChanged: UNPROMPTED },
    other: sends,
  },
  {
    packages: "@auth0/* @clerk/* @azure/msal-* keycloak-js oidc-client-ts react-oidc-context aws-amplify/auth",
    exports: IDENTITY,
  },
  { packages: "pocketbase", exports: { default: model(() => pocketbase), ClientResponseError: VALUE } },
  { packages: "firebase/app", other: VALUE },
  { packages: "@ai-sdk/react ai/react", exports: named("useChat useCompletion experimental_useObject", useChat) },
  { packages: "next-safe-action/hooks", exports: named("useAction useOptimisticAction", useAction) },
  {
    packages: "convex/react",
    exports: {
      ...named(
        "useMutation useAction",
        model(() => sends),
      ),
      ...named("useQuery useConvexAuth", data),
    },
  },
];
