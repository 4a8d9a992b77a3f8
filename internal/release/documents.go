package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// documents returns the manual, and the licences of kge and of all that is linked into it.
func (c checkout) documents(env []string) (files []file, err error) {
	sources, err := c.licences(env)
	if err != nil {
		return nil, err
	}
	manual, err := output(c.dir, nil, "git", "ls-files", "-z", "LICENSE", ":(glob)*.md", "docs")
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(manual, "\x00"), "\x00") {
		sources[name] = filepath.Join(c.dir, name)
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		text, err := os.ReadFile(sources[name])
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, text})
	}
	return files, nil
}

// licences maps names in an archive to the paths of the licences of Go and of the modules in use.
func (c checkout) licences(env []string) (map[string]string, error) {
	const format = "{{if .Standard}}go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}{{end}}"
	modules, err := output(c.dir, env, "go", "list", "-deps", "-f", format, "./cmd/kge")
	if err != nil {
		return nil, err
	}
	isLicence, sources := regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice)`), map[string]string{}
	for _, line := range slices.Compact(strings.Split(modules, "\n")) {
		module, dir, _ := strings.Cut(line, "\t")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !isLicence.MatchString(e.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence in %s", module, dir)
		}
		for _, entry := range entries {
			sources[path.Join("licences", module, entry.Name())] = filepath.Join(dir, entry.Name())
		}
	}
	return sources, nil
}
