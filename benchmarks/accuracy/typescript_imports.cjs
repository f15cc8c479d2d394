// Reads {root, files, packages} as JSON and prints where the TypeScript compiler takes each import.
const fs = require('fs')
const path = require('path')
const ts = require(require.resolve('typescript', { paths: [process.argv[2]] }))

const { root, files, packages } = JSON.parse(fs.readFileSync(0, 'utf8'))
const relative = (file) => path.relative(root, file).replaceAll(path.sep, '/')

// The workspace's packages appear under node_modules, as an installation would link them.
function linked(file) {
  const match = /^node_modules\/((?:@[^/]+\/)?[^/]+)(.*)/.exec(relative(file))
  return match && Object.hasOwn(packages, match[1]) ? packages[match[1]] + match[2] : file
}

const host = {
  ...ts.sys,
  fileExists: (file) => ts.sys.fileExists(linked(file)),
  readFile: (file) => ts.sys.readFile(linked(file)),
  directoryExists: (folder) => /node_modules(\/@[^/]+)?\/?$/.test(folder) || ts.sys.directoryExists(linked(folder)),
  realpath: linked,
  onUnRecoverableConfigFileDiagnostic() {},
}

const projects = new Map()
function project(config) {
  if (!projects.has(config)) projects.set(config, ts.getParsedCommandLineOfConfigFile(config, {}, host))
  return projects.get(config)
}

// As an editor chooses: the nearest project, or one that it references, that lists the file.
function optionsFor(file) {
  let nearest
  for (let folder = path.dirname(file); folder.length >= root.length; folder = path.dirname(folder)) {
    const config = ['tsconfig.json', 'jsconfig.json'].map((name) => path.join(folder, name)).find(fs.existsSync)
    const own = config && project(config)
    if (!own) continue
    const referenced = (own.projectReferences ?? []).map((item) => project(ts.resolveProjectReferencePath(item)))
    const listing = [own, ...referenced].find((item) => item?.fileNames.includes(file.replaceAll(path.sep, '/')))
    if (listing) return listing.options
    nearest ??= own.options
  }
  return nearest ?? { module: ts.ModuleKind.Preserve }
}

const rows = []
for (const name of files) {
  const file = path.join(root, name)
  const options = { ...optionsFor(file), allowJs: true }
  const alone = { ...options, noResolve: true, noLib: true, types: [], importHelpers: false }
  const compilerHost = { ...ts.createCompilerHost(alone, true), resolveModuleNames: (names) => names.map(() => {}) }
  const source = ts.createProgram([file], alone, compilerHost).getSourceFile(file)
  for (const literal of source.imports.filter((item) => item.pos >= 0)) {
    const mode = ts.getModeForUsageLocation(source, literal, options)
    const { resolvedModule } = ts.resolveModuleName(literal.text, file, options, host, undefined, undefined, mode)
    rows.push([name, literal.text, resolvedModule ? relative(resolvedModule.resolvedFileName) : null])
  }
  for (const { fileName } of source.referencedFiles) {
    rows.push([name, fileName, relative(ts.resolveTripleslashReference(fileName, file))])
  }
}
console.log(JSON.stringify({ version: ts.version, rows }))
