// A cgo binding that finds the runtime by the Toolkit's pkg-config name.
package main

// #cgo pkg-config: cudart-13.2
// #include <cuda.h>
// #include <cuda_runtime_api.h>
import "C"
import "fmt"

func main() {
	var properties C.struct_cudaDeviceProp
	var version C.int
	C.cudaGetDeviceProperties(&properties, 0)
	C.cudaRuntimeGetVersion(&version)
	fmt.Printf("%s: runtime %d, header %d, cuda.h %d\n", C.GoString(&properties.name[0]),
		version/1000, C.CUDART_VERSION/1000, C.CUDA_VERSION/1000)
}
