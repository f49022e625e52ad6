// Lists the calls below the working folder, and what go/types resolves each to, as JSON lines.
// Packages come from the repository's own modules and from GOROOT. Type errors are tolerated.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	positions = token.NewFileSet()
	root, _   = os.Getwd()
	modules   = map[string]string{}
	output    = json.NewEncoder(os.Stdout)
)

// A loader imports packages for one operating system.
type loader struct {
	context build.Context
	loaded  map[string]*types.Package
}

func folderOf(path string) string {
	for module := path; module != "." && module != "/"; module = filepath.Dir(module) {
		if folder, ok := modules[module]; ok {
			return folder + path[len(module):]
		}
	}
	return filepath.Join(build.Default.GOROOT, "src", path)
}

func (l loader) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	folder := folderOf(path)
	if _, ok := l.loaded[folder]; !ok {
		l.loaded[folder] = nil
		if found, err := l.context.ImportDir(folder, 0); err == nil {
			l.loaded[folder] = l.check(folder, found.GoFiles, nil)
		}
	}
	if l.loaded[folder] == nil {
		return nil, errors.New("not at hand")
	}
	return l.loaded[folder], nil
}

// check reads function bodies, and lists their calls, only if it is given an info.
func (l loader) check(folder string, names []string, info *types.Info) *types.Package {
	var files []*ast.File
	for _, name := range names {
		if file, _ := parser.ParseFile(positions, filepath.Join(folder, name), nil, parser.SkipObjectResolution); file != nil {
			files = append(files, file)
		}
	}
	config := types.Config{Importer: l, Error: func(error) {}, IgnoreFuncBodies: info == nil, FakeImportC: true}
	checked, _ := config.Check(folder, positions, files, info)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && info != nil {
				report(call, info)
			}
			return info != nil
		})
	}
	return checked
}

func nameOf(function ast.Expr) *ast.Ident {
	switch node := function.(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.ParenExpr:
		return nameOf(node.X)
	case *ast.StarExpr:
		return nameOf(node.X)
	case *ast.IndexExpr:
		return nameOf(node.X)
	case *ast.IndexListExpr:
		return nameOf(node.X)
	}
	return nil
}

func place(pos token.Pos) []any {
	at := positions.PositionFor(pos, false)
	if path, ok := strings.CutPrefix(at.Filename, root+"/"); ok {
		return []any{path, at.Line, at.Column - 1}
	}
	return nil
}

func report(call *ast.CallExpr, info *types.Info) {
	name := nameOf(call.Fun)
	if name == nil {
		return
	}
	kind, object := "unknown", info.Uses[name]
	var target []any
	if object != nil {
		kind, target = "value", place(object.Pos())
	}
	if function, ok := object.(*types.Func); ok {
		if kind = "function"; function.Signature().Recv() != nil {
			kind = "method"
		}
	}
	output.Encode([]any{place(name.Pos()), name.Name, kind, target})
}

func main() {
	var folders []string
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		name := entry.Name()
		if entry.IsDir() && path != root && (name == "testdata" || name == "vendor" || name[0] == '.') {
			return fs.SkipDir
		} else if entry.IsDir() {
			folders = append(folders, path)
		} else if name == "go.mod" {
			text, _ := os.ReadFile(path)
			if match := regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`).FindSubmatch(text); match != nil {
				modules[string(match[1])] = filepath.Dir(path)
			}
		}
		return nil
	})
	for _, system := range os.Args[1:] {
		l := loader{build.Default, map[string]*types.Package{}}
		l.context.GOOS, l.context.CgoEnabled = system, false
		for _, folder := range folders {
			found, _ := l.context.ImportDir(folder, 0)
			info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
			plain, wasLoaded := l.loaded[folder]
			// An external test sees the package with its own tests in it.
			l.loaded[folder] = l.check(folder, append(found.GoFiles, found.TestGoFiles...), info)
			l.check(folder, found.XTestGoFiles, info)
			if l.loaded[folder] = plain; !wasLoaded {
				delete(l.loaded, folder)
			}
		}
	}
}
