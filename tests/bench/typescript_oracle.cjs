// Lists every call site of a repository, with what the TypeScript compiler's checker resolves it to.
// Usage: node typescript_oracle.cjs TYPESCRIPT_FOLDER ROOT < paths.json, which prints one JSON line a site.
const fs = require('fs')
const path = require('path')
const ts = require(process.argv[2])

const root = fs.realpathSync(process.argv[3])
const visible = JSON.parse(fs.readFileSync(0, 'utf8')).map((file) => path.join(root, file))
const scripts = new Set(visible.filter((file) => /\.[cm]?[jt]sx?$/.test(file)))

// ---- Programs

// The links that a package manager would make, so that a checkout needs no installation.
const linked = new Map()
for (const file of visible.filter((each) => path.basename(each) === 'package.json')) {
  const name = ts.readConfigFile(file, ts.sys.readFile).config?.name
  if (name && path.dirname(file) !== root)
    linked.set(path.join(root, 'node_modules', name), path.dirname(file))
}

function throughLinks(file) {
  if (!file.includes('/node_modules/')) return file
  for (const [link, folder] of linked) {
    if ((file === link || file.startsWith(link + '/')) && !fs.existsSync(link))
      return folder + file.slice(link.length)
  }
  return file
}

const system = {
  ...ts.sys,
  fileExists: (file) => ts.sys.fileExists(throughLinks(file)),
  readFile: (file) => ts.sys.readFile(throughLinks(file)),
  realpath: (file) => ts.sys.realpath(throughLinks(file)),
  directoryExists: (folder) =>
    ts.sys.directoryExists(throughLinks(folder)) ||
    [...linked.keys()].some((link) => link.startsWith(folder + '/')),
  onUnRecoverableConfigFileDiagnostic() {},
}

const configs = new Map()
function configAt(file) {
  if (!configs.has(file)) {
    const parsed = fs.existsSync(file) ? ts.getParsedCommandLineOfConfigFile(file, {}, system) : undefined
    configs.set(file, parsed && { ...parsed, files: new Set(parsed.fileNames) })
  }
  return configs.get(file)
}

const DEFAULT_CONFIG = {
  options: { target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve, jsx: ts.JsxEmit.Preserve },
  fileNames: [],
}

// The first config that includes the file, as an editor finds it. With none, the nearest.
function governing(file) {
  let nearest
  for (let folder = path.dirname(file); folder.startsWith(root); folder = path.dirname(folder)) {
    const pending = new Set(['tsconfig.json', 'jsconfig.json'].map((name) => path.join(folder, name)))
    for (const each of pending) {
      const config = configAt(each)
      if (config?.files.has(file)) return config
      nearest ??= config
      for (const reference of config?.projectReferences ?? [])
        pending.add(ts.resolveProjectReferencePath(reference))
    }
  }
  return nearest ?? DEFAULT_CONFIG
}

function programOf(config, files) {
  const options = { ...config.options, allowJs: true, noEmit: true, traceResolution: false }
  const host = { ...ts.createCompilerHost(options, true), useSourceOfProjectReferenceRedirect: () => true }
  for (const name of ['fileExists', 'readFile', 'realpath', 'directoryExists']) host[name] = system[name]
  const rootNames = [...new Set([...config.fileNames, ...files])]
  return ts.createProgram({ rootNames, options, host, projectReferences: config.projectReferences })
}

// ---- Declarations

function unwrap(node) {
  while (
    node &&
    (ts.isParenthesizedExpression(node) ||
      ts.isAssertionExpression(node) ||
      ts.isSatisfiesExpression(node) ||
      ts.isNonNullExpression(node))
  ) {
    node = node.expression
  }
  return node
}

const isAssignment = (node) =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken
const isFunctionValue = (node) =>
  node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node))

function valueOf(declaration) {
  if (ts.isExportAssignment(declaration)) return unwrap(declaration.expression)
  if (isAssignment(declaration)) return unwrap(declaration.right)
  if (isAssignment(declaration.parent) && declaration.parent.left === declaration)
    return unwrap(declaration.parent.right)
  return ts.isParameter(declaration) || ts.isBindingElement(declaration)
    ? undefined
    : unwrap(declaration.initializer)
}

// What gives a function expression its name: the variable, property or export that holds it.
function holderOf(node) {
  let holder = node.parent
  while (unwrap(holder) === node) holder = holder.parent
  return valueOf(holder) === node ? holder : undefined
}

function nameOf(declaration) {
  if (ts.isConstructorDeclaration(declaration)) return 'constructor'
  const name = isAssignment(declaration)
    ? (declaration.left.name ?? declaration.left)
    : ts.getNameOfDeclaration(declaration)
  if (ts.isExportAssignment(declaration) || name?.text === 'exports')
    return valueOf(declaration)?.name?.text ?? 'default'
  if (name) return name.text ?? name.getText()
  return ts.isFunctionDeclaration(declaration) || ts.isClassDeclaration(declaration) ? 'default' : undefined
}

// `function` is what the benchmark counts. A `value` is any other member or top-level variable that is called.
function natureOf(declaration) {
  const isDeclared =
    ts.isFunctionDeclaration(declaration) ||
    ts.isMethodDeclaration(declaration) ||
    ts.isMethodSignature(declaration)
  if (
    isDeclared ||
    ts.isClassLike(declaration) ||
    isFunctionValue(declaration) ||
    isFunctionValue(valueOf(declaration))
  )
    return 'function'
  const isMember =
    ts.isClassElement(declaration) || ts.isTypeElement(declaration) || ts.isExportAssignment(declaration)
  const isTopLevel =
    ts.isVariableDeclaration(declaration) && ts.isSourceFile(declaration.parent.parent.parent ?? declaration)
  return isMember || isTopLevel || ts.isParameterPropertyDeclaration(declaration, declaration.parent)
    ? 'value'
    : 'other'
}

function describe(declaration, nature) {
  if (isFunctionValue(declaration)) declaration = holderOf(declaration) ?? declaration
  const file = declaration.getSourceFile()
  if (!scripts.has(file.fileName)) return { nature: 'outside' }
  const line = file.getLineAndCharacterOfPosition((declaration.name ?? declaration).getStart()).line + 1
  const name = nameOf(declaration)
  return name && { path: path.relative(root, file.fileName), line, name, nature }
}

// The symbol that a declaration merely passes on: `const g = f`, `{ f }`, `const { f } = object`.
function passedOn(checker, declaration) {
  if (ts.isShorthandPropertyAssignment(declaration))
    return checker.getShorthandAssignmentValueSymbol(declaration)
  if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent)) {
    const whole = checker.getNonNullableType(checker.getTypeAtLocation(declaration.parent))
    return checker.getPropertyOfType(whole, (declaration.propertyName ?? declaration.name).text ?? '')
  }
  const value = !declaration.type && !ts.isPropertyDeclaration(declaration) && valueOf(declaration)
  return value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value))
    ? checker.getSymbolAtLocation(value)
    : undefined
}

function declarationsOf(checker, symbol, seen = new Set()) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol)
  if (!symbol || seen.has(symbol)) return []
  seen.add(symbol)
  return (symbol.declarations ?? [])
    .filter((each) => each.parent && !ts.isTypeAliasDeclaration(each) && !ts.isInterfaceDeclaration(each))
    .flatMap((each) => [
      describe(each, natureOf(each)),
      ...declarationsOf(checker, passedOn(checker, each), seen),
    ])
}

// The function whose signature the checker chose, where that is one with a name and not only a type.
function signatureOwners(checker, call) {
  let declaration
  try {
    declaration = checker.getResolvedSignature(call)?.declaration
  } catch (error) {
    // The compiler fails its own assertions on a few calls that match no overload.
    if (!error.message.startsWith('Debug Failure')) throw error
  }
  if (!declaration?.parent) return []
  if (ts.isConstructorDeclaration(declaration)) return [describe(declaration, 'other')]
  return natureOf(declaration) === 'function' ? [describe(declaration, 'function')] : []
}

// ---- Sites

function calleeOf(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return node.expression
  if (ts.isTaggedTemplateExpression(node)) return node.tag
  if (ts.isDecorator(node) && !ts.isCallExpression(node.expression)) return node.expression
  if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$|[-:]/.test(node.tagName.getText()))
    return node.tagName
}

function calledName(callee) {
  while (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)) callee = callee.expression
  if (ts.isPropertyAccessExpression(callee)) return callee.name
  if (ts.isElementAccessExpression(callee) && ts.isStringLiteralLike(callee.argumentExpression))
    return callee.argumentExpression
  return (ts.isIdentifier(callee) && callee.text !== 'require') || callee.kind === ts.SyntaxKind.SuperKeyword
    ? callee
    : undefined
}

// What the chain of members and calls starts from, by which faults are grouped.
function kindOf(checker, name) {
  const receiver =
    name.parent.name === name || name.parent.argumentExpression === name
      ? unwrap(name.parent.expression)
      : undefined
  const subject = receiver ?? name
  const declaration = ts.isIdentifier(subject) && checker.getSymbolAtLocation(subject)?.declarations?.[0]
  return `${receiver ? 'member of ' : ''}${ts.Debug.formatSyntaxKind((declaration || subject).kind)}`
}

function siteAt(checker, file, call, name) {
  const { line, character } = file.getLineAndCharacterOfPosition(name.getStart())
  const before = file.text.slice(name.getStart() - character, name.getStart())
  let symbol = checker.getSymbolAtLocation(name)
  if (name.kind === ts.SyntaxKind.SuperKeyword) symbol = checker.getTypeAtLocation(name).symbol
  const found = [...declarationsOf(checker, symbol), ...signatureOwners(checker, call)].filter(Boolean)
  const held = checker.getTypeAtLocation(name).symbol
  if (held && held.flags & ts.SymbolFlags.Class) found.push(...declarationsOf(checker, held).filter(Boolean))
  const isTyped = !(checker.getTypeAtLocation(name).flags & ts.TypeFlags.Any)
  return {
    path: path.relative(root, file.fileName),
    line: line + 1,
    column: Buffer.byteLength(before),
    text: file.text.slice(Math.max(calleeOf(call).getStart(), name.end - 70), name.end).replace(/\s+/g, ' '),
    kind: kindOf(checker, name),
    answered: found.some((each) => each.nature !== 'other') || (isTyped && found.length > 0),
    declarations: found,
  }
}

const groups = new Map()
for (const file of scripts) {
  let config = governing(file)
  // Files that no config includes are kept out of the real programs, and share no globals with each other.
  if (!config.files?.has(file)) {
    config = config.strays ??= {
      ...config,
      options: { ...config.options, moduleDetection: ts.ModuleDetectionKind.Force },
    }
  }
  groups.set(config, [...(groups.get(config) ?? []), file])
}
for (const [config, files] of groups) {
  const program = programOf(config, files)
  const checker = program.getTypeChecker()
  for (const file of files.map((each) => program.getSourceFile(each)).filter(Boolean)) {
    const lines = []
    const pending = [file]
    for (const node of pending) {
      const callee = calleeOf(node)
      const name = callee && calledName(callee)
      if (name) lines.push(JSON.stringify(siteAt(checker, file, node, name)) + '\n')
      ts.forEachChild(node, (child) => void pending.push(child))
    }
    process.stdout.write(lines.join(''))
  }
}
