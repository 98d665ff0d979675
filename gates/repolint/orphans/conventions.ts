/** Files that a tool loads by their place alone. Globs are from a package's folder, or its `src`. */
export interface Convention {
  /** It applies to a package that depends on one of these. Absent, it applies everywhere. */
  packages?: string[];
  entries: string[];
  /** It also loads the folders that its config names. */
  scans?: boolean;
}

const NEXT_FILES =
  "page,layout,template,default,route,loading,error,global-error,not-found,global-not-found,forbidden,unauthorized,sitemap,robots,manifest,icon*,apple-icon*,opengraph-image*,twitter-image*";

/** The common frameworks' conventions. */
export const CONVENTIONS: Convention[] = [
  {
    entries: ["{index,main,cli,mod}.*", "bin", "**/*.config.*", "**/*.config.*.*", "**/*.conf.*", "**/.*", "**/.*/**"],
  },
  {
    entries: [
      "**/*.d.{ts,mts,cts}",
      "**/*.d.*.ts",
      "**/{migrations,seeds,seeders}/**",
      "{gulp,Gulp,Grunt,danger,plop,knex}file.*",
    ],
  },
  { entries: ["**/*.{ios,android,native,web,browser,node}.*", "knip.*", "*.workspace.*", "codegen.*", "_worker.*"] },
  { entries: ["api/**", "netlify/*functions/**", "supabase/functions/*/index.*"] },
  {
    packages: ["next", "vinext"],
    entries: [`app/**/{${NEXT_FILES}}.*`, "pages/**", "{middleware,proxy,instrumentation*,mdx-components}.*"],
  },
  { packages: ["nextra"], entries: ["**/_meta*.*"] },
  { packages: ["next-intl"], entries: ["i18n.*", "i18n/request.*"] },
  {
    packages: ["@remix-run/dev", "@remix-run/react", "@react-router/dev"],
    entries: ["app/{root,routes,entry.*}.*", "app/routes/**", "server.*"],
  },
  {
    packages: ["@tanstack/react-router", "@tanstack/react-start", "@tanstack/solid-router"],
    entries: ["{,app/}routes/**", "{,app/}{router,start,client,server,ssr}.*"],
  },
  { packages: ["@sveltejs/kit"], entries: ["routes/**/+*", "{hooks*,service-worker,instrumentation*}.*", "params/**"] },
  { packages: ["@sveltejs/package"], entries: ["lib/**"] },
  { packages: ["astro"], entries: ["pages/**", "{middleware,actions}{.*,/index.*}", "content/config.*"] },
  {
    packages: ["@solidjs/start", "@builder.io/qwik-city", "@analogjs/platform"],
    entries: ["{,server/}routes/**", "app/pages/**", "{app,root,middleware,entry[.-]*}.*"],
  },
  { packages: ["gatsby"], entries: ["**/gatsby-*.*", "{pages,templates}/**", "html.*"] },
  { packages: ["expo", "expo-router", "react-native"], entries: ["App.*"] },
  { packages: ["expo-router"], entries: ["app/**"] },
  { packages: ["@docusaurus/core"], entries: ["{pages,theme}/**", "sidebars*.*"] },
  { packages: ["vike"], entries: ["**/+*"] },
  { packages: ["@angular/core"], entries: ["{main.*,server,polyfills,public-api,public_api}.*", "environments/**"] },
  { packages: ["wrangler"], entries: ["functions/**"] },
  { packages: ["convex"], entries: ["convex/**"] },
  { packages: ["@oclif/core"], entries: ["{commands,hooks}/**"] },
  { packages: ["@fastify/autoload"], entries: ["{plugins,routes}/**", "app.*"] },
  { packages: ["@strapi/strapi"], entries: ["{config,extensions,middlewares,policies,admin}/**"] },
  { packages: ["@medusajs/medusa"], entries: ["{admin,jobs,links,modules,scripts,subscribers,workflows}/**"] },
  { packages: ["@trigger.dev/sdk"], entries: ["trigger/**"] },
  { packages: ["react-email"], entries: ["emails/**"] },
  { packages: ["wxt"], entries: ["{entrypoints,utils,hooks,composables,components}/**"] },
  {
    packages: ["typeorm", "@mikro-orm/core"],
    entries: ["**/*.entity.*", "**/{entity,entities,subscribers}/**", "**/{data-source,ormconfig}.*"],
  },
  { packages: ["drizzle-kit"], entries: ["**/schema.*", "**/schema/**"] },
  { packages: ["vitepress", "vuepress"], entries: ["docs/**", "**/*.{data,paths}.*"] },
  // These import by name on their users' behalf.
  {
    packages: ["nuxt", "nitropack", "nitro", "unplugin-auto-import"],
    entries: [
      "**/{composables,utils,hooks,store,stores,components,server,routes,plugins,middleware,modules,pages,layouts,shared,tasks}/**",
      "**/router.options.*",
    ],
    scans: true,
  },
  {
    packages: ["ember-source", "@adonisjs/core"],
    entries: ["{app,addon,config,start,database,commands,providers}/**"],
  },
  { packages: ["umi"], entries: ["{pages,layouts,models,locales,mock,config}/**", "{app,access,global}.*"] },
  {
    packages: ["@redwoodjs/core"],
    entries: ["{pages,layouts,services,graphql,functions,directives}/**", "**/*Cell.*", "{App,Routes}.*"],
  },
];
