package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	anyHeading = regexp.MustCompile(`(?m)^#+ (.*)`)
	notAnchors = regexp.MustCompile(`[^\w -]`)
)

func anchorsIn(page string) (anchors []string) {
	for _, found := range anyHeading.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(notAnchors.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for _, page := range append(must(filepath.Glob("../*.md")), "../../README.md") {
		for _, found := range link.FindAllStringSubmatch(read(page), -1) {
			target, anchor := page, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsIn(read(target)), anchor) {
				t.Errorf("%s has a link to %s#%s", filepath.Base(page), found[1], anchor)
			}
		}
	}
}
