// Checks notes and proofs with Go's own verifiers. It reads a JSON list, and prints ok or the error for each.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type claim struct {
	Key, Note string
	Hashes    []tlog.Hash
	// A leaf and its index, or else an earlier tree.
	Leaf    string
	Index   int64
	OldSize int64
	OldRoot tlog.Hash
}

func check(c claim) error {
	verifier, err := note.NewVerifier(c.Key)
	if err != nil {
		return err
	}
	opened, err := note.Open([]byte(c.Note), note.VerifierList(verifier))
	if err != nil {
		return err
	}
	lines := strings.Split(opened.Text, "\n")
	size, err := strconv.ParseInt(lines[1], 10, 64)
	if err != nil {
		return err
	}
	root, err := tlog.ParseHash(lines[2])
	if err != nil {
		return err
	}
	if c.Leaf != "" {
		return tlog.CheckRecord(c.Hashes, size, root, c.Index, tlog.RecordHash([]byte(c.Leaf)))
	}
	return tlog.CheckTree(c.Hashes, size, root, c.OldSize, c.OldRoot)
}

func main() {
	var claims []claim
	if err := json.NewDecoder(os.Stdin).Decode(&claims); err != nil {
		panic(err)
	}
	for _, c := range claims {
		if err := check(c); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println("ok")
		}
	}
}
