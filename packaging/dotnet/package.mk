# The .NET binding, with the native libraries. packaging/dotnet/build runs this.
OUT := build-dotnet
archive := dist/seaway-dotnet.zip
$(archive):
include packaging/sources.mk
.DELETE_ON_ERROR:

project := engines/dotnet
assembly := $(OUT)/lib/Seaway.Client.dll

$(OUT)/Native.g.cs: $(project)/generate.py $(client_headers)
	mkdir -p $(@D)
	$^ >$@

$(assembly): $(OUT)/Native.g.cs $(project)/Seaway.Client.csproj $(project)/.editorconfig configure.ac \
  $(wildcard $(project)/src/*.cs $(project)/src/*/*.cs)
	scripts/dotnet build $(project)/Seaway.Client.csproj --configuration Release --verbosity quiet \
	  -consoleLoggerParameters:NoSummary --artifacts-path $(OUT)/artifacts --output $(@D) -p:Version=$(VERSION)
	touch $@

package := $(OUT)/package
$(archive): $(assembly) build-linux/libseaway-client.so build-windows/seaway-client.dll build-linux/shaders \
  build-linux/licenses build-windows/licenses $(project)/Seaway.props $(project)/nuget.config \
  $(wildcard $(project)/example/*.cs* $(project)/unity/*) docs/dotnet.md LICENSE packaging/dotnet/package.mk
	rm -rf $(package) $@
	mkdir -p $(@D) $(addprefix $(package)/,example lib/netstandard2.1 runtimes/linux-x64/native runtimes/win-x64/native)
	cp $(assembly) $(assembly:.dll=.xml) $(package)/lib/netstandard2.1
	cp build-linux/libseaway-client.so $(package)/runtimes/linux-x64/native
	cp build-windows/seaway-client.dll $(package)/runtimes/win-x64/native
	cp $(project)/example/*.cs* $(project)/nuget.config $(package)/example
	cp -R $(project)/Seaway.props $(project)/unity build-linux/shaders build-linux/licenses $(package)
	cp build-windows/licenses/* $(package)/licenses
	sed -E 's/\[([^]]*)\]\([^)]*\)/\1/g' docs/dotnet.md >$(package)/README.md
	cp LICENSE $(package)/LICENSE.txt
	cd $(package) && find * -type f | LC_ALL=C sort | zip -qX9 $(abspath $@) -@
