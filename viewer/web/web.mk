WEB_PORT ?= 8000

.PHONY: web web-build

web-build: develop
	emcmake $(BIN)/cmake -S . -B build/web -G Ninja -DPONOR_OPENMP=OFF
	$(BIN)/cmake --build build/web --target web

web: web-build
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/web/site $(WEB_PORT)
