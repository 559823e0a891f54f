import {
  type Connection,
  type Definition,
  type Key,
  type Method,
  npx,
  personalKey,
  reference,
  secret,
  setting,
  sharedKey,
} from "../definition.ts";

const DBHUB_DOCS = "https://github.com/bytebase/dbhub";
/** With the tools of the kind `connect`, any caller could point the process at another database. */
const MONGODB = ["mongodb-mcp-server@3.0.4", "--telemetry=disabled", "--disabledTools=connect"] as const;
const REACHABLE = "The database must be reachable from the runner's machine.";
const TEST_CAVEAT = "The test does not open the database, so a wrong address or password shows at the first query.";

/** DBHub has a read-only mode only in its configuration file, where it fills in variables itself. */
function dbhub(source: Record<string, string>, readonly: boolean): Connection {
  const config = [
    "[[sources]]",
    'id = "default"',
    ...Object.entries(source).map(([name, value]) => `${name} = "${value}"`),
    // Otherwise it exits whenever it starts while the database is away.
    "lazy = true",
    "[[tools]]",
    'name = "execute_sql"',
    'source = "default"',
    `readonly = ${readonly}`,
    "[[tools]]",
    'name = "search_objects"',
    'source = "default"',
  ];
  const program = npx("@bytebase/dbhub@2.1.0", "--transport", "stdio", "--config", "dbhub.toml");
  return { ...program, files: { "dbhub.toml": `${config.join("\n")}\n` } };
}

function databaseUsers(step: string, account: Key[], place: Key[] = []): Definition["methods"] {
  const steps = [step, REACHABLE];
  const personal: Method = { ...personalKey(steps, account, place), label: "Each member has a database user" };
  return [personal, { ...sharedKey(steps, [...place, ...account]), label: "One database user for everyone" }];
}

const POSTGRES = { type: "postgres", dsn: reference("POSTGRES_CONNECTION_STRING") };

const MYSQL = {
  type: "mysql",
  host: reference("MYSQL_HOST"),
  port: reference("MYSQL_PORT"),
  database: reference("MYSQL_DATABASE"),
  user: reference("MYSQL_USER"),
  password: reference("MYSQL_PASSWORD"),
  // MySQL's default way to log in works only over TLS, and its default certificate is self-signed.
  sslmode: "require",
};

const MYSQL_STEP = "Unless you allow writes, make a user that has only the SELECT privilege.";
const MYSQL_DSN = { type: "mysql", dsn: reference("MYSQL_CONNECTION_STRING") };
const MYSQL_BY_STRING: Method = {
  ...sharedKey(
    [MYSQL_STEP, REACHABLE],
    [
      secret(
        "MYSQL_CONNECTION_STRING",
        "Connection string",
        "Its sslmode is verify-full to check the certificate, or disable for a server without TLS.",
        "mysql://reader:password@localhost:3306/shop?sslmode=verify-full",
      ),
    ],
  ),
  id: "connection-string",
  label: "One connection string for everyone",
  connection: dbhub(MYSQL_DSN, true),
  writable: dbhub(MYSQL_DSN, false),
};

export const DATABASES: Definition[] = [
  {
    name: "postgres",
    title: "Postgres",
    description: "Explore a PostgreSQL database's schema, and run SQL.",
    category: "Databases",
    docsUrl: DBHUB_DOCS,
    caveat: `${TEST_CAVEAT} Before PostgreSQL 16, the read-only mode has gaps, so use a user that can only read.`,
    connection: dbhub(POSTGRES, true),
    writable: dbhub(POSTGRES, false),
    methods: databaseUsers(
      "Unless you allow writes, make a user that can only read, such as one with the role pg_read_all_data.",
      [
        secret(
          "POSTGRES_CONNECTION_STRING",
          "Connection string",
          "Add ?sslmode=verify-full for a database on another machine.",
          "postgres://reader:password@localhost:5432/shop",
        ),
      ],
    ),
    aliases: { DSN: "POSTGRES_CONNECTION_STRING" },
  },
  {
    name: "mysql",
    title: "MySQL",
    description: "Explore a MySQL database's schema, and run SQL.",
    category: "Databases",
    docsUrl: DBHUB_DOCS,
    caveat: `${TEST_CAVEAT} It uses TLS without checking the certificate, unless a connection string says otherwise.`,
    connection: dbhub(MYSQL, true),
    writable: dbhub(MYSQL, false),
    methods: [
      ...databaseUsers(
        MYSQL_STEP,
        [
          setting("MYSQL_USER", "User", "The database user's name.", "reader"),
          secret("MYSQL_PASSWORD", "Password", "That user's password."),
        ],
        [
          setting("MYSQL_HOST", "Host", "As the runner's machine reaches it.", "localhost"),
          setting("MYSQL_PORT", "Port", "Usually 3306.", "3306"),
          setting("MYSQL_DATABASE", "Database", "The one that queries run in.", "shop"),
        ],
      ),
      MYSQL_BY_STRING,
    ],
    aliases: { MYSQL_PASS: "MYSQL_PASSWORD", MYSQL_DB: "MYSQL_DATABASE" },
  },
  {
    name: "mongodb",
    title: "MongoDB",
    description: "Explore collections, and run queries and aggregations, on Atlas or a MongoDB of your own.",
    category: "Databases",
    docsUrl: "https://github.com/mongodb-js/mongodb-mcp-server",
    caveat: TEST_CAVEAT,
    connection: npx(...MONGODB, "--readOnly"),
    writable: npx(...MONGODB),
    methods: databaseUsers("Unless you allow writes, make a user that has only the role read.", [
      secret(
        "MDB_MCP_CONNECTION_STRING",
        "Connection string",
        "Starts with mongodb:// or mongodb+srv://.",
        "mongodb://reader:password@localhost:27017/shop",
      ),
    ]),
    aliases: { MONGODB_CONNECTION_STRING: "MDB_MCP_CONNECTION_STRING" },
  },
];
