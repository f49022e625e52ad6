// Gives the edits that rename, delete or add a parameter to each of some declarations. It reads syntax only.
// Usage: node typescript_mutations.cjs TYPESCRIPT_FOLDER ROOT < [[path, line, name], ...]
const fs = require('fs')
const path = require('path')
const ts = require(process.argv[2])

function parsed(file) {
  const text = fs.readFileSync(path.join(process.argv[3], file), 'utf8')
  return ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true)
}

// The declaration, with the other overloads of it.
function declarations(file, line, name) {
  const pending = [file]
  for (const node of pending) {
    const isNamed = node.name?.text === name && ts.isDeclaration(node) && !ts.isParameter(node)
    if (isNamed && file.getLineAndCharacterOfPosition(node.name.getStart()).line + 1 === line) {
      const siblings = []
      ts.forEachChild(node.parent, (each) => void (each.kind === node.kind && each.name?.text === name && siblings.push(each)))
      return siblings.length ? siblings : [node]
    }
    ts.forEachChild(node, (child) => void pending.push(child))
  }
  return []
}

function deletion(file, node) {
  if (ts.isVariableDeclaration(node)) node = node.parent.declarations.length === 1 && node.parent.parent
  if (!node || ts.isExpression(node)) return undefined
  return [node.getFullStart(), node.end + (file.text[node.end] === ',' ? 1 : 0), '']
}

// None where a declared type, and not the function, says how it is called, or where none can come last.
function addition(file, node) {
  if (ts.isClassLike(node)) node = node.members.find(ts.isConstructorDeclaration)
  else if (!ts.isFunctionLike(node)) node = !node.type && node.initializer
  if (!node?.parameters || node.parameters.some((each) => each.questionToken || each.dotDotDotToken)) return undefined
  if (file.text[node.parameters.pos - 1] !== '(') return undefined
  const last = node.parameters.at(-1)
  return last ? [last.end, last.end, ', added: number'] : [node.parameters.pos, node.parameters.pos, 'added: number']
}

const answers = JSON.parse(fs.readFileSync(0, 'utf8')).map(([name, line, label]) => {
  const file = parsed(name)
  const nodes = declarations(file, line, label)
  const edits = {
    rename: nodes.map((node) => [node.name.end, node.name.end, 'Renamed']),
    delete: nodes.map((node) => deletion(file, node)),
    add_parameter: /tsx?$/.test(name) ? nodes.map((node) => addition(file, node)) : [],
  }
  // JavaScript counts in UTF-16 units, and the caller in bytes.
  const bytes = (at) => Buffer.byteLength(file.text.slice(0, at))
  const whole = Object.entries(edits).filter(([, list]) => list.length && list.every(Boolean))
  return Object.fromEntries(whole.map(([kind, list]) => [kind, list.map(([from, to, text]) => [bytes(from), bytes(to), text])]))
})
process.stdout.write(JSON.stringify(answers))
