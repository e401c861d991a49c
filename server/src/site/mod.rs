#[derive(Debug, Clone, Copy)]
pub struct Bundle {
    pub script: &'static [u8],
    pub wasm: &'static [u8],
}
pub struct Assets;
impl Assets {
    pub fn load(_: Bundle, _: Option<&std::path::Path>) -> Result<Self, crate::StartError> {
        Ok(Self)
    }
}
pub fn router(_: std::sync::Arc<crate::hall::Hall>, _: Assets) -> axum::Router {
    axum::Router::new()
}
