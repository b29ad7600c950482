//go:build webpage

package webpage

import (
	"embed"
	"io/fs"
)

//go:embed files
var embedded embed.FS

func init() {
	Files, _ = fs.Sub(embedded, "files") // only a name that is not valid fails
}
